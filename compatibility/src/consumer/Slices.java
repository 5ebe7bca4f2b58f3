package consumer;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.governedexecutors.GovernedExecutor;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.MockMvc;

/** Boot 3's web slices load the pools and the 503 mapping. The main build tests Boot 4's. */
public class Slices {
    @WebMvcTest
    @ContextConfiguration(classes = Reports.class)
    static class Mvc {}

    @WebFluxTest
    @ContextConfiguration(classes = Reports.class)
    static class WebFlux {}

    public static void main(String[] args) throws Exception {
        try (var mvc = withASuspendedPool(Mvc.class)) {
            mvc.getBean(MockMvc.class).perform(get("/report")).andExpect(status().isServiceUnavailable());
        }
        try (var webFlux = withASuspendedPool(WebFlux.class)) {
            webFlux.getBean(WebTestClient.class).get().uri("/report").exchange().expectStatus().isEqualTo(503);
        }
    }

    private static ConfigurableApplicationContext withASuspendedPool(Class<?> test) {
        ApplicationContext context = new TestContextManager(test).getTestContext().getApplicationContext();
        context.getBean("narrow", GovernedExecutor.class).suspend();
        return (ConfigurableApplicationContext) context;
    }
}
