package dev.governedexecutors.benchmarks;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limiter.BlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.governedexecutors.GovernedExecutor;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.util.ConcurrencyThrottleSupport;

/** The ways to limit a blocking call. Each runs the body on its caller, and times it. */
public enum Guard {
    GOVERNED("Governed, `call`"),
    CLOCK("Reading the clock twice, with no limit"),
    FAIR("`Semaphore`, fair, timed, with no bound on the wait"),
    SEMAPHORE("`Semaphore`, unfair, timed"),
    RESILIENCE4J("Resilience4j `Bulkhead`, timed"),
    SPRING("The throttle behind `@ConcurrencyLimit`, timed"),
    NETFLIX("Netflix `BlockingLimiter`");

    /** Long enough that no contender refuses a call. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String label;

    Guard(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    static Timer timer() {
        return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).timer("bench");
    }

    static BulkheadConfig bulkhead(int limit) {
        return BulkheadConfig.custom()
                .maxConcurrentCalls(limit)
                .maxWaitDuration(PATIENCE)
                .build();
    }

    Executor start(int limit) {
        Timer timer = timer();
        return switch (this) {
            case GOVERNED -> {
                GovernedExecutor pool = GovernedExecutor.builder("bench")
                        .maxSize(limit)
                        .queueCapacity(Measured.BOUND)
                        .build();
                yield body -> pool.call(() -> {
                    body.run();
                    return body;
                });
            }
            case CLOCK ->
                body -> {
                    long start = System.nanoTime();
                    body.run();
                    if (System.nanoTime() < start) {
                        Blackhole.consumeCPU(1);
                    }
                };
            case SEMAPHORE, FAIR -> {
                Semaphore slots = new Semaphore(limit, this == FAIR);
                yield body -> {
                    slots.acquireUninterruptibly();
                    try {
                        timer.record(body);
                    } finally {
                        slots.release();
                    }
                };
            }
            case RESILIENCE4J -> {
                Bulkhead bulkhead = Bulkhead.of("bench", bulkhead(limit));
                yield body -> bulkhead.executeRunnable(() -> timer.record(body));
            }
            case SPRING -> new Throttle(limit, timer);
            case NETFLIX -> {
                Limiter<Runnable> limiter = BlockingLimiter.wrap(
                        SimpleLimiter.newBuilder().limit(FixedLimit.of(limit)).<Runnable>build(), PATIENCE);
                yield body -> {
                    Limiter.Listener slot = limiter.acquire(body).orElseThrow();
                    body.run();
                    slot.onSuccess();
                };
            }
        };
    }

    @SuppressWarnings("serial")
    private static final class Throttle extends ConcurrencyThrottleSupport implements Executor {
        private final Timer timer;

        Throttle(int limit, Timer timer) {
            this.timer = timer;
            setConcurrencyLimit(limit);
        }

        @Override
        public void execute(Runnable body) {
            beforeAccess();
            try {
                timer.record(body);
            } finally {
                afterAccess();
            }
        }
    }
}
