package dev.governedexecutors.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

@WebMvcTest(properties = "executors.pools.mail.max-size=2")
@ContextConfiguration(classes = Orders.class)
class MvcSliceTest {
    @Autowired
    MockMvc mvc;

    @Autowired
    GovernedExecutor mail;

    @Autowired
    Orders orders;

    @Test
    void aSliceRunsTasksOnTheDeclaredPool() throws Exception {
        mvc.perform(post("/orders")).andExpect(status().isOk());

        assertThat(mail.awaitIdle(Duration.ofSeconds(30))).isTrue();
        assertThat(orders.sent).containsExactly("receipt");
    }

    @Test
    void aRefusalIsA503() throws Exception {
        mail.suspend();
        try {
            mvc.perform(post("/orders")).andExpect(status().isServiceUnavailable());
        } finally {
            mail.resume();
        }
    }
}
