package dev.governedexecutors.benchmarks;

import java.util.stream.IntStream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Boot application with the starter and a Prometheus registry, and every default left on. */
@EnableAutoConfiguration
final class Application {
    private Application() {}

    /** The properties that declare that many pools. */
    static String[] pools(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "executors.pools.p" + i + ".max-size=4")
                .toArray(String[]::new);
    }

    /** With a web server on a loopback port. */
    static ConfigurableApplicationContext serve(String... properties) {
        return builder(properties)
                .web(WebApplicationType.SERVLET)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "management.endpoints.web.exposure.include=executors,prometheus")
                .run();
    }

    static SpringApplicationBuilder with(Class<?>... beans) {
        return builder().sources(beans);
    }

    static ConfigurableApplicationContext start(String... properties) {
        return builder(properties).run();
    }

    private static SpringApplicationBuilder builder(String... properties) {
        return new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties);
    }
}
