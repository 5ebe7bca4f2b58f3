package dev.governedexecutors.engine;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.engine.diagnosis.Figures;
import java.io.Serializable;
import java.time.Duration;

/**
 * The facts of one refusal, drop or timeout, taken under the lock; the words come later, and only if someone asks.
 *
 * @param accepted whether the task had been accepted
 * @param time the wait that is at issue, predicted or real, in nanoseconds
 * @param allowed the setting or deadline that it is held against
 * @param cycle the pools of a deadlock, or empty
 */
record Verdict(
        String pool,
        Reason reason,
        boolean accepted,
        int active,
        int limit,
        int queued,
        int capacity,
        long time,
        long allowed,
        Duration retryAfter,
        String cycle)
        implements Refusal, Serializable {
    /** In place of a time: the task could not wait at all. */
    static final long LONG_LIVED = -1;

    @Override
    public String getMessage() {
        String deed = reason == Reason.TIMED_OUT ? "interrupted" : accepted ? "dropped" : "refused";
        return "Pool '" + pool + "' " + deed + " a task: " + why() + " (" + active + " of " + limit + " running, "
                + queued + " of " + capacity + " queued). " + advice();
    }

    Verdict naming(String pools) {
        return new Verdict(pool, reason, accepted, active, limit, queued, capacity, time, allowed, retryAfter, pools);
    }

    private String why() {
        String wait =
                time >= Timekeeper.NEVER / 4 ? "it would wait for ever" : "it would wait about " + Figures.time(time);
        return switch (reason) {
            case TENANT_SHARE -> "its tenant already holds its share of the queue, " + allowed + " places";
            case QUEUE_FULL ->
                time == LONG_LIVED
                        ? "it is long-lived, and no slot is free for it"
                        : time > 0 ? "it was still full after " + Figures.time(time) : "it is full";
            case WAIT_TOO_LONG ->
                time > allowed
                        ? wait + ", over max-wait " + Figures.time(allowed)
                        : "more work has been arriving than it can do, so it keeps its queue short";
            case DEADLINE ->
                allowed > 0 ? wait + ", and its deadline is in " + Figures.time(allowed) : "its deadline has passed";
            case SHUTDOWN -> accepted ? "the pool stopped before the task could start" : "it has stopped";
            case NO_THREAD -> "no thread could be started";
            case EVICTED -> "a newer task took its place, under discard-oldest";
            case EXPIRED -> "its deadline passed while it waited";
            case TIMED_OUT -> "it ran longer than run-timeout " + Figures.time(allowed);
            case STARVED -> "running tasks were deadlocked waiting for it, round the cycle " + cycle;
        };
    }

    private String advice() {
        if (time == LONG_LIVED) {
            return "Raise max-size, or start fewer such tasks.";
        }
        return switch (reason) {
            case SHUTDOWN -> "Submit it to another instance, or stop its source before the pool.";
            case NO_THREAD -> "Check the process's memory and its limit on threads.";
            case TIMED_OUT -> "It holds its slot until it returns, so give its blocking calls timeouts of their own.";
            case STARVED -> "Do not wait in a pool for a task that needs that same pool.";
            default -> "Retry in " + retryAfter.toSeconds() + " s.";
        };
    }

    @Override
    public String toString() {
        return getMessage();
    }
}
