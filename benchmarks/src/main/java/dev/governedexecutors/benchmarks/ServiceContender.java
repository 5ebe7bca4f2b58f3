package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Incident.ORDER_KNEE;
import static dev.governedexecutors.benchmarks.Incident.QUOTE_KNEE;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.AbstractPartitionedLimiter;
import com.netflix.concurrency.limits.limiter.LifoBlockingLimiter;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.core.exception.AcquirePermissionCancelledException;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.resilience.InvocationRejectedException;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.resilience.annotation.ConcurrencyLimit.ThrottlePolicy;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The ways to guard a blocking service. Each limits a dependency to its healthy knee. */
enum ServiceContender {
    GOVERNED("Governed, request rules"),
    NONE("No guard"),
    SPRING_WAITING("`@ConcurrencyLimit`, waiting"),
    SPRING_REFUSING("`@ConcurrencyLimit`, refusing"),
    RESILIENCE4J("Resilience4j bulkhead"),
    NETFLIX("Netflix Vegas, in a filter");

    private static final Duration WAIT = Duration.ofMillis(500);

    /** The bulkhead does not bound its waiters. This is enough for the healthy service, and leaves Tomcat some threads. */
    private static final Duration BULKHEAD_WAIT = Duration.ofMillis(150);

    final String label;

    ServiceContender(String label) {
        this.label = label;
    }

    /** A service on Tomcat, on a loopback port. */
    ConfigurableApplicationContext start(Dependencies dependencies, boolean virtualThreads) {
        SpringApplicationBuilder service = switch (this) {
            case GOVERNED ->
                Application.with(Backend.class)
                        .properties(
                                "executors.pools.quotes.max-size=" + QUOTE_KNEE,
                                "executors.pools.quotes.max-wait=" + WAIT,
                                "executors.pools.quotes.adaptive=true",
                                "executors.pools.orders.max-size=" + ORDER_KNEE,
                                "executors.pools.orders.max-wait=" + WAIT,
                                "executors.pools.orders.adaptive=true",
                                "executors.requests[0].path=/quotes",
                                "executors.requests[0].pool=quotes",
                                "executors.requests[1].path=/orders/checkout",
                                "executors.requests[1].pool=orders",
                                "executors.requests[1].priority=10",
                                "executors.requests[2].path=/orders/**",
                                "executors.requests[2].pool=orders");
            case NONE -> Application.with(Backend.class);
            case SPRING_WAITING -> Application.with(Waiting.class, Resilient.class);
            case SPRING_REFUSING -> Application.with(Refusing.class, Resilient.class);
            case RESILIENCE4J -> Application.with(Bulkheads.class);
            case NETFLIX -> Application.with(Backend.class, NetflixFilter.class);
        };
        return service.sources(Routes.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("dependencies", dependencies))
                .web(WebApplicationType.SERVLET)
                .properties(
                        "executors.enabled=" + (this == GOVERNED),
                        "spring.threads.virtual.enabled=" + virtualThreads,
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "server.tomcat.max-keep-alive-requests=-1",
                        "server.tomcat.max-connections=2000")
                .run();
    }

    @RestController
    static class Routes {
        private final Backend backend;

        Routes(Backend backend) {
            this.backend = backend;
        }

        @GetMapping("/quotes")
        @ResponseStatus(HttpStatus.NO_CONTENT)
        void quote() {
            backend.quote();
        }

        @GetMapping({"/orders", "/orders/checkout"})
        @ResponseStatus(HttpStatus.NO_CONTENT)
        void order() {
            backend.order();
        }

        @ExceptionHandler({
            BulkheadFullException.class,
            AcquirePermissionCancelledException.class,
            InvocationRejectedException.class
        })
        @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
        void refused() {}
    }

    static class Backend {
        private final Dependencies dependencies;

        Backend(Dependencies dependencies) {
            this.dependencies = dependencies;
        }

        public void quote() {
            dependencies.quote();
        }

        public void order() {
            dependencies.order();
        }
    }

    @EnableResilientMethods(proxyTargetClass = true)
    static class Resilient {}

    static class Waiting extends Backend {
        Waiting(Dependencies dependencies) {
            super(dependencies);
        }

        @Override
        @ConcurrencyLimit(QUOTE_KNEE)
        public void quote() {
            super.quote();
        }

        @Override
        @ConcurrencyLimit(ORDER_KNEE)
        public void order() {
            super.order();
        }
    }

    static class Refusing extends Backend {
        Refusing(Dependencies dependencies) {
            super(dependencies);
        }

        @Override
        @ConcurrencyLimit(limit = QUOTE_KNEE, policy = ThrottlePolicy.REJECT)
        public void quote() {
            super.quote();
        }

        @Override
        @ConcurrencyLimit(limit = ORDER_KNEE, policy = ThrottlePolicy.REJECT)
        public void order() {
            super.order();
        }
    }

    static class Bulkheads extends Backend {
        private final Bulkhead quotes = bulkhead(QUOTE_KNEE);
        private final Bulkhead orders = bulkhead(ORDER_KNEE);

        Bulkheads(Dependencies dependencies) {
            super(dependencies);
        }

        private static Bulkhead bulkhead(int limit) {
            return Bulkhead.of(
                    "bench",
                    BulkheadConfig.from(Guard.bulkhead(limit))
                            .maxWaitDuration(BULKHEAD_WAIT)
                            .build());
        }

        @Override
        public void quote() {
            quotes.executeRunnable(super::quote);
        }

        @Override
        public void order() {
            orders.executeRunnable(super::order);
        }
    }

    /** Checkout has a partition of its own, large enough for all of it in the mixed load. */
    static class NetflixFilter {
        private static final class Partitioned extends AbstractPartitionedLimiter.Builder<Partitioned, String> {
            @Override
            protected Partitioned self() {
                return this;
            }
        }

        private static Limiter<String> limiter(int limit) {
            Limiter<String> partitioned = new Partitioned()
                    .limit(VegasLimit.newBuilder()
                            .initialLimit(limit)
                            .maxConcurrency(limit)
                            .build())
                    .partitionResolver(path -> path.endsWith("checkout") ? "checkout" : "other")
                    .partition("checkout", 0.8)
                    .partition("other", 0.2)
                    .build();
            return LifoBlockingLimiter.newBuilder(partitioned)
                    .backlogSize(50)
                    .backlogTimeoutMillis(WAIT.toMillis())
                    .build();
        }

        @Bean
        Filter limitFilter() {
            Limiter<String> quotes = limiter(QUOTE_KNEE);
            Limiter<String> orders = limiter(ORDER_KNEE);
            return (request, response, chain) -> {
                String path = ((HttpServletRequest) request).getRequestURI();
                Optional<Limiter.Listener> permit = (path.startsWith("/quotes") ? quotes : orders).acquire(path);
                if (permit.isEmpty()) {
                    ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
                    return;
                }
                try {
                    chain.doFilter(request, response);
                } finally {
                    permit.get().onSuccess();
                }
            };
        }
    }
}
