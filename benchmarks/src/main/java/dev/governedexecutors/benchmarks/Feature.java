package dev.governedexecutors.benchmarks;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.RejectionPolicy;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Each setting, view, kind and policy, on its own. The last four have a queue far smaller than a burst. */
public enum Feature {
    PLAIN,
    MAX_WAIT,
    ADAPTIVE,
    DEADLINE,
    RUN_TIMEOUT,
    WITH_DEADLINE,
    WITH_KEY,
    WITH_PRIORITY,
    WITH_TENANT,
    VIRTUAL,
    FORK_JOIN,
    SCHEDULE,
    BLOCK,
    CALLER_RUNS,
    DISCARD,
    DISCARD_OLDEST;

    private static final Duration AMPLE = Duration.ofSeconds(20);
    private static final int SMALL_QUEUE = 64;
    private static final String[] NAMES = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m"};

    boolean isAvailable() {
        return this != VIRTUAL || Runtime.version().feature() >= 21;
    }

    PoolBuilder configure(PoolBuilder pool) {
        return switch (this) {
            case MAX_WAIT -> pool.maxWait(AMPLE);
            case ADAPTIVE -> pool.maxWait(AMPLE).adaptive(true);
            case DEADLINE -> pool.deadline(AMPLE);
            case RUN_TIMEOUT -> pool.runTimeout(AMPLE);
            case VIRTUAL -> pool.kind(PoolKind.VIRTUAL);
            case FORK_JOIN -> pool.kind(PoolKind.FORK_JOIN);
            case SCHEDULE -> pool.kind(PoolKind.SCHEDULED);
            case BLOCK, CALLER_RUNS, DISCARD, DISCARD_OLDEST ->
                pool.queueCapacity(SMALL_QUEUE).rejectionPolicy(RejectionPolicy.valueOf(name()));
            default -> pool;
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The batch does the waiting.
    Executor use(GovernedExecutor pool) {
        return switch (this) {
            case WITH_DEADLINE -> task -> pool.withDeadline(AMPLE).execute(task);
            case WITH_KEY -> task -> pool.withKey(any(300)).execute(task);
            case WITH_PRIORITY -> task -> pool.withPriority(any(5)).execute(task);
            case WITH_TENANT ->
                task -> pool.withTenant(NAMES[any(NAMES.length)]).execute(task);
            case SCHEDULE -> task -> ((GovernedScheduler) pool).schedule(task, any(200), TimeUnit.MICROSECONDS);
            default -> pool;
        };
    }

    /** Whether some tasks never run, so that a batch cannot wait for all of them. */
    boolean losesTasks() {
        return this == DISCARD || this == DISCARD_OLDEST;
    }

    private static int any(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }
}
