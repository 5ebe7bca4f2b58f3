package consumer;

import static consumer.Checks.contains;

import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

@Configuration(proxyBeanMethods = false)
@Import({Pools.class, Reports.class})
public class WebFluxService {
    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(WebFluxService.class, args)) {
            contains(context.getClass().getName(), "Reactive");
            Pools.verify(context);
            new Client(context).verify();
        }
    }
}
