package dev.governedexecutors;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pool at one instant. {@code tasks().submitted()} equals the sum of the outcomes, plus {@code active} and
 * {@code queued}, less {@code lingering}. Only pools make snapshots: later versions add components.
 *
 * @param settings the settings in force
 * @param state where the pool is in its life
 * @param active tasks that hold a slot
 * @param queued tasks that wait for one
 * @param lingering active tasks that already have an outcome: their bodies still run after a cancel or a timeout
 * @param queueRemaining free places
 * @param scheduled schedules that have not ended; each holds a place
 * @param steals how often a fork-join thread took work from another queue than its own
 * @param poolSize threads now
 * @param largestPoolSize the most threads there have been at once
 * @param limit slots now: {@code max-size}, unless something holds it lower
 * @param oldestWait how long the oldest queued task has waited; zero if there is none
 * @param tasks submissions and their outcomes since the pool was built
 * @param waitTime from acceptance to start
 * @param runTime from start until the body returned
 * @param lastFailure the latest exception from a task, if any
 * @param diagnosis what is wrong, as of the last second or so
 */
public record PoolSnapshot(
        PoolSettings settings,
        State state,
        int active,
        int queued,
        int lingering,
        int queueRemaining,
        int scheduled,
        long steals,
        int poolSize,
        int largestPoolSize,
        int limit,
        Duration oldestWait,
        Tasks tasks,
        Timing waitTime,
        Timing runTime,
        @Nullable Failure lastFailure,
        Diagnosis diagnosis) {

    /** The pool's name. */
    public String name() {
        return settings.name();
    }

    /** Where a pool is in its life. */
    public enum State {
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

    /**
     * Submissions, and the one outcome that each has reached.
     *
     * @param submitted every task offered to the pool
     * @param succeeded ran and returned
     * @param failed ran and threw
     * @param timedOut ran past {@code run-timeout}
     * @param cancelled through its future
     * @param callerRan ran on the submitting thread
     * @param rejections never accepted, by reason; a reason that never occurred is absent
     * @param drops accepted but never started, likewise
     */
    public record Tasks(
            long submitted,
            long succeeded,
            long failed,
            long timedOut,
            long cancelled,
            long callerRan,
            Map<Refusal.Reason, Long> rejections,
            Map<Refusal.Reason, Long> drops) {

        /** Tasks never accepted. */
        public long rejected() {
            return sum(rejections);
        }

        /** Tasks never accepted for this reason. */
        public long rejected(Refusal.Reason reason) {
            return rejections.getOrDefault(reason, 0L);
        }

        /** Tasks accepted but never started. */
        public long dropped() {
            return sum(drops);
        }

        /** Tasks accepted but never started for this reason. */
        public long dropped(Refusal.Reason reason) {
            return drops.getOrDefault(reason, 0L);
        }

        private static long sum(Map<Refusal.Reason, Long> counts) {
            long sum = 0;
            for (long count : counts.values()) {
                sum += count;
            }
            return sum;
        }
    }

    /**
     * Times of the tasks that the pool's threads ran.
     *
     * @param count how many, since the pool was built
     * @param total their sum
     * @param p50 the median over about the last minute, to within 3%; zero if nothing ran
     * @param p99 likewise, the 99th percentile
     */
    public record Timing(long count, Duration total, Duration p50, Duration p99) {}

    /**
     * An exception from a task. Its message is left out, since that may hold user data.
     *
     * @param at when it was thrown
     * @param type its class name
     * @param thread the name of the thread that ran the task
     * @param frames the top of its stack trace
     */
    public record Failure(Instant at, String type, String thread, List<StackTraceElement> frames) {}

    /**
     * A task that is running.
     *
     * @param thread the thread that runs it
     * @param age how long it has run
     */
    public record Running(Thread thread, Duration age) {}
}
