package dev.governedexecutors.benchmarks;

import dev.governedexecutors.autoconfigure.Governed;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadRegistry;
import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspect;
import io.github.resilience4j.spring6.bulkhead.configure.BulkheadConfigurationProperties;
import io.github.resilience4j.spring6.fallback.FallbackExecutor;
import io.github.resilience4j.spring6.fallback.configure.FallbackConfiguration;
import io.github.resilience4j.spring6.spelresolver.SpelResolver;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.resilience.annotation.EnableResilientMethods;

/** An empty method under each library's annotation, with a limit of 64. The peers' methods time themselves. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class AnnotatedCalls extends Measured {
    @Param({"GOVERNED", "RESILIENCE4J", "SPRING"})
    public Guard guard;

    private ConfigurableApplicationContext context;
    private Runnable method;

    /** The application's side. */
    public static class Service {
        private final Timer timer = Guard.timer();

        @Governed("bench")
        public void governed() {}

        @Bulkhead(name = "bench")
        public void bulkhead() {
            timer.record(() -> {});
        }

        @ConcurrencyLimit(64)
        public void concurrencyLimit() {
            timer.record(() -> {});
        }
    }

    @Import(FallbackConfiguration.class)
    static class Resilience4j {
        @Bean
        BulkheadAspect aspect(FallbackExecutor fallbacks, SpelResolver names) {
            return new BulkheadAspect(
                    new BulkheadConfigurationProperties(),
                    ThreadPoolBulkheadRegistry.ofDefaults(),
                    BulkheadRegistry.of(Guard.bulkhead(64)),
                    List.of(),
                    fallbacks,
                    names);
        }
    }

    @EnableResilientMethods(proxyTargetClass = true)
    static class Spring {}

    @Setup
    public void start() {
        context = switch (guard) {
            case RESILIENCE4J ->
                Application.with(Service.class, Resilience4j.class)
                        .properties("executors.enabled=false")
                        .run();
            case SPRING ->
                Application.with(Service.class, Spring.class)
                        .properties("executors.enabled=false")
                        .run();
            default ->
                Application.with(Service.class)
                        .properties("executors.pools.bench.max-size=64")
                        .run();
        };
        Service service = context.getBean(Service.class);
        if (service.getClass() == Service.class) {
            throw new IllegalStateException("The annotation has no effect.");
        }
        method = switch (guard) {
            case RESILIENCE4J -> service::bulkhead;
            case SPRING -> service::concurrencyLimit;
            default -> service::governed;
        };
    }

    @TearDown
    public void stop() {
        context.close();
    }

    @Benchmark
    public void oneCaller() {
        method.run();
    }
}
