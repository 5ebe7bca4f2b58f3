package consumer;

import static consumer.Checks.check;

import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.util.ClassUtils;

/** No web, Actuator or Micrometer metrics. */
public class PlainService {
    public static void main(String[] args) throws Exception {
        for (String type : List.of(
                "io.micrometer.core.instrument.MeterRegistry",
                "io.micrometer.context.ContextRegistry",
                "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                "org.springframework.http.HttpStatus")) {
            check(!ClassUtils.isPresent(type, null), type + " is on the class path");
        }
        try (var context = SpringApplication.run(Pools.class, args)) {
            Pools.verify(context);
        }
    }
}
