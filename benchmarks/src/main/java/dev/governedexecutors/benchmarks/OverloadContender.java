package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Scenario.MAX_WAIT_MILLIS;
import static dev.governedexecutors.benchmarks.Scenario.QUEUE;
import static dev.governedexecutors.benchmarks.Scenario.THREADS;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.LifoBlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** Each pool that is overloaded, in one configuration for all scenarios. */
enum OverloadContender {
    GOVERNED_ADAPTIVE("Governed, max-wait + adaptive"),
    GOVERNED("Governed, max-wait"),
    UNBOUNDED("JDK, unbounded"),
    SPRING("Spring, bounded"),
    RESILIENCE4J("Resilience4j"),
    DYNAMIC_TP("Dynamic TP"),
    GRADIENT2("Netflix Gradient2"),
    VEGAS("Netflix Vegas");

    final String label;

    OverloadContender(String label) {
        this.label = label;
    }

    boolean ours() {
        return this == GOVERNED_ADAPTIVE || this == GOVERNED;
    }

    /** Its {@code execute} neither blocks nor throws: a refusal is told to {@code refused}. */
    Subject start(Runnable refused) throws Exception {
        String maxWait = "max-wait=" + MAX_WAIT_MILLIS + "ms";
        return switch (this) {
            case GOVERNED_ADAPTIVE -> pool(Contender.governedBean(THREADS, QUEUE, maxWait, "adaptive=true"), refused);
            case GOVERNED -> pool(Contender.governedBean(THREADS, QUEUE, maxWait), refused);
            case UNBOUNDED -> pool(Contender.JDK_LINKED.start(THREADS, Integer.MAX_VALUE), refused);
            case SPRING -> pool(Contender.SPRING.start(THREADS, QUEUE), refused);
            case RESILIENCE4J -> pool(Contender.RESILIENCE4J.start(THREADS, QUEUE), refused);
            case DYNAMIC_TP -> pool(Contender.DYNAMIC_TP.start(THREADS, QUEUE), refused);
            // Its default floor of 20 would keep it above the lowest knee.
            case GRADIENT2 ->
                limiter(
                        Gradient2Limit.newBuilder()
                                .minLimit(1)
                                .maxConcurrency(THREADS)
                                .build(),
                        refused);
            case VEGAS ->
                limiter(VegasLimit.newBuilder().maxConcurrency(THREADS).build(), refused);
        };
    }

    private static Subject pool(Subject subject, Runnable refused) {
        Executor limited = task -> {
            try {
                subject.pool().execute(task);
            } catch (RejectedExecutionException | BulkheadFullException e) {
                refused.run();
            }
        };
        return new Subject(Subject.withSubmit(limited), subject.timed(), subject);
    }

    /** A limiter has no threads. Each caller brings one, blocks for a permit, and runs its own task. */
    private static Subject limiter(Limit limit, Runnable refused) {
        Limiter<Runnable> limiter = LifoBlockingLimiter.newBuilder(
                        SimpleLimiter.newBuilder().limit(limit).<Runnable>build())
                .backlogSize(QUEUE)
                .backlogTimeoutMillis(MAX_WAIT_MILLIS)
                .build();
        ExecutorService callers = Executors.newCachedThreadPool();
        Executor limited = task -> callers.execute(() -> limiter.acquire(task)
                .ifPresentOrElse(
                        permit -> {
                            task.run();
                            permit.onSuccess();
                        },
                        refused));
        return new Subject(Subject.withSubmit(limited), () -> 0, callers::shutdownNow);
    }
}
