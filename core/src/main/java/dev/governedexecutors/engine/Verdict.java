package dev.governedexecutors.engine;

import dev.governedexecutors.Refusal;
import java.io.Serializable;
import java.time.Duration;

/**
 * The facts of one refusal or drop, taken under the lock; the words come later, and only if someone asks.
 *
 * @param accepted whether the task had been accepted, which makes this a drop
 * @param waited how long the submitter waited for room, in nanoseconds
 */
record Verdict(
        String pool,
        Reason reason,
        boolean accepted,
        int active,
        int limit,
        int queued,
        int capacity,
        long waited,
        Duration retryAfter)
        implements Refusal, Serializable {

    @Override
    public String getMessage() {
        return "Pool '" + pool + (accepted ? "' dropped" : "' refused") + " a task: " + why() + " (" + active + " of "
                + limit + " running, " + queued + " of " + capacity + " queued). " + advice();
    }

    private String why() {
        return switch (reason) {
            case QUEUE_FULL -> waited > 0 ? "it was still full after " + Figures.time(waited) : "it is full";
            case SHUTDOWN -> accepted ? "the pool stopped before the task could start" : "it has stopped";
            case NO_THREAD -> "no thread could be started";
            case EVICTED -> "a newer task took its place, under discard-oldest";
            default -> reason.toString();
        };
    }

    private String advice() {
        return switch (reason) {
            case SHUTDOWN -> "Submit it to another instance, or stop its source before the pool.";
            case NO_THREAD -> "Check the process's memory and its limit on threads.";
            default -> "Retry in " + retryAfter.toSeconds() + " s.";
        };
    }

    @Override
    public String toString() {
        return getMessage();
    }
}
