package dev.governedexecutors;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pool at one instant. {@code tasks().submitted()} equals the sum of the outcomes, plus {@code active} and
 * {@code queued}, less {@code lingering}. Snapshots with the same figures are equal. Only pools implement these interfaces,
 * and later versions add methods to them.
 */
public interface PoolSnapshot {

    /** The pool's name. */
    default String name() {
        return settings().name();
    }

    /** The settings in force. */
    PoolSettings settings();

    /** Where the pool is in its life. */
    State state();

    /** Tasks that hold a slot. */
    int active();

    /** Tasks that wait for a slot. */
    int queued();

    /** Active tasks that already have an outcome: their bodies still run after a cancel or a timeout. */
    int lingering();

    /** Free places in the queue. */
    int queueRemaining();

    /** Schedules that have not ended; each holds a place. */
    int scheduled();

    /** How often a fork-join thread took work from another queue than its own. */
    long steals();

    /** Threads that run tasks, now. */
    int poolSize();

    /** The most such threads there have been at once. */
    int largestPoolSize();

    /** Slots now: {@code max-size}, unless something holds it lower. */
    int limit();

    /** How long the oldest queued task has waited; zero if there is none. */
    Duration oldestWait();

    /** Submissions and their outcomes since the pool was built. */
    Tasks tasks();

    /** From acceptance to start. */
    Timing waitTime();

    /** From start until the body returned. */
    Timing runTime();

    /** The latest exception from a task, if any. */
    @Nullable
    Failure lastFailure();

    /** What is wrong, as of the last second or so. */
    Diagnosis diagnosis();

    /** Where a pool is in its life. */
    enum State {
        /** It takes work. */
        RUNNING,
        /** It refuses work until it is resumed. */
        SUSPENDED,
        /** It refuses work for good, and some tasks or threads have not yet ended. */
        SHUTTING_DOWN,
        /** Every task and thread has ended. */
        TERMINATED;

        private final String text = Words.kebab(this);

        /** The name as written at the endpoint. */
        @Override
        public String toString() {
            return text;
        }
    }

    /** Submissions, and the one outcome that each has reached. */
    interface Tasks {
        /** Every task offered to the pool. */
        long submitted();

        /** Ran and returned. */
        long succeeded();

        /** Ran and threw. */
        long failed();

        /** Ran past {@code run-timeout}. */
        long timedOut();

        /** Cancelled through the future. */
        long cancelled();

        /** Ran on the submitting thread. */
        long callerRan();

        /** Never accepted, by reason; a reason that never occurred is absent. */
        Map<Refusal.Reason, Long> rejections();

        /** Accepted but never started, likewise. */
        Map<Refusal.Reason, Long> drops();

        /** Tasks never accepted. */
        default long rejected() {
            return sum(rejections());
        }

        /** Tasks never accepted for this reason. */
        default long rejected(Refusal.Reason reason) {
            return rejections().getOrDefault(reason, 0L);
        }

        /** Tasks accepted but never started. */
        default long dropped() {
            return sum(drops());
        }

        /** Tasks accepted but never started for this reason. */
        default long dropped(Refusal.Reason reason) {
            return drops().getOrDefault(reason, 0L);
        }

        private static long sum(Map<Refusal.Reason, Long> counts) {
            long sum = 0;
            for (long count : counts.values()) {
                sum += count;
            }
            return sum;
        }
    }

    /** Times of the tasks that the pool's threads ran. */
    interface Timing {
        /** How many, since the pool was built. */
        long count();

        /** Their sum. */
        Duration total();

        /** The median over about the last minute, to within 3%; zero if nothing ran. */
        Duration p50();

        /** Likewise, the 99th percentile. */
        Duration p99();
    }

    /** An exception from a task. Its message is left out, since that may hold user data. */
    interface Failure {
        /** When it was thrown. */
        Instant at();

        /** Its class name. */
        String type();

        /** The name of the thread that ran the task. */
        String thread();

        /** The top of its stack trace. */
        List<StackTraceElement> frames();
    }

    /** A task that is running. */
    interface Running {
        /** The thread that runs it. For an asynchronous call that has none, this is a thread that never starts. */
        Thread thread();

        /** How long it has run. */
        Duration age();
    }
}
