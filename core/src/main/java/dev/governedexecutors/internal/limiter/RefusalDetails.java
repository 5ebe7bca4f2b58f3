package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.logging.Figures;
import java.io.Serializable;
import java.time.Duration;

/**
 * The facts of one refusal, drop or timeout, taken under the lock. The words come later, and only if someone asks.
 *
 * @param call whether it is about a call, and not a task
 * @param accepted whether the task had been accepted
 * @param time the wait that is at issue, predicted or real, in nanoseconds
 * @param allowed the setting, deadline or count that it is held against
 * @param cycle the pools of a deadlock, or empty
 */
public record RefusalDetails(
        String pool,
        Reason reason,
        Shortage shortage,
        boolean call,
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

    /** What a pool that is full has run out of. */
    public enum Shortage {
        PLACES,
        /** A long-lived task cannot wait at all. */
        SLOTS,
        FOLLOW_UP_PLACES,
        CALLBACK_THREADS,
        // With these, it ran out of slots, and the ticket could not wait for one.
        NESTED,
        TRANSACTION,
        EVENT_LOOP,
        SERVER_THREADS
    }

    /** Whether a refusal for that reason is for want of room, which is all that a rejection policy is about. */
    public static boolean isForWantOfRoom(Reason reason) {
        return reason == Reason.QUEUE_FULL || reason == Reason.WAIT_TOO_LONG;
    }

    @Override
    public String getMessage() {
        String deed =
                reason == Reason.TIMED_OUT ? (call ? "timed out" : "interrupted") : accepted ? "dropped" : "refused";
        return "Pool '" + pool + "' " + deed + (call ? " a call: " : " a task: ") + why() + " (" + active + " of "
                + limit + " running, " + queued + " of " + capacity + " queued). " + advice();
    }

    private String why() {
        String wait = time >= Ticker.NEVER / 4 ? "it would wait for ever" : "it would wait about " + Figures.time(time);
        return switch (reason) {
            case TENANT_SHARE -> "its tenant already holds its share of the queue, " + allowed + " places";
            case QUEUE_FULL -> whyFull();
            case WAIT_TOO_LONG ->
                time > allowed
                        ? wait + ", over max-wait " + Figures.time(allowed)
                        : "more work has been arriving than it can do, so it keeps its queue short";
            case DEADLINE ->
                allowed > 0 ? wait + ", and its deadline is in " + Figures.time(allowed) : "its deadline has passed";
            case SHUTDOWN ->
                accepted
                        ? "the pool stopped before the " + (call ? "call" : "task") + " could start"
                        : "it has stopped";
            case NO_THREAD -> "no thread could be started";
            case EVICTED ->
                call
                        ? "newer or more important work took its place"
                        : "a newer task took its place, under discard-oldest";
            case EXPIRED ->
                call ? "no slot came free in the time that it may wait" : "its deadline passed while it waited";
            case TIMED_OUT -> "it ran longer than run-timeout " + Figures.time(allowed);
            case STARVED -> "running tasks were deadlocked waiting for it, round the cycle " + cycle;
        };
    }

    private String whyFull() {
        return switch (shortage) {
            case PLACES -> time > 0 ? "it was still full after " + Figures.time(time) : "it is full";
            case SLOTS -> "it is long-lived, and no slot is free for it";
            case NESTED -> "no slot is free for it, and it cannot wait, since its caller holds a slot of this pool";
            case TRANSACTION -> "no slot is free for it, and it cannot wait inside a transaction";
            case EVENT_LOOP -> "no slot is free for it, and it cannot wait on an event-loop thread";
            case SERVER_THREADS ->
                "no slot is free for it, and it cannot wait, since waiting calls hold this pool's share of the server's threads";
            case FOLLOW_UP_PLACES ->
                (call ? "calls that wait for a place" : "it follows from earlier work, and such follow-ups")
                        + " have filled the queue to their limit of " + allowed;
            case CALLBACK_THREADS -> allowed + " futures of its dropped or timed-out tasks wait for a callback thread";
        };
    }

    private String advice() {
        return switch (shortage) {
            case SLOTS -> "Raise max-size, or start fewer such tasks.";
            case FOLLOW_UP_PLACES ->
                "The limit is ten times queue-capacity, and at least 10000. Raise queue-capacity, or give these tasks a"
                        + " pool of their own.";
            case CALLBACK_THREADS -> "Give slow stages of those futures a pool, as in exceptionallyAsync(stage, pool).";
            case NESTED -> "Give the inner work a pool of its own.";
            case TRANSACTION -> "Make the call before the transaction begins, or raise max-size.";
            case EVENT_LOOP -> "Use callAsync there.";
            case PLACES, SERVER_THREADS -> adviceForReason();
        };
    }

    private String adviceForReason() {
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
