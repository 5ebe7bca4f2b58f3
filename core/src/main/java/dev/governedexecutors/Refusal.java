package dev.governedexecutors;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Why a pool did not serve a task. Every exception that a pool throws to a submitter, or fails a future with on its
 * own account, implements this.
 */
public interface Refusal {

    /** The outermost refusal among that exception and its causes. Futures and libraries often wrap one. */
    static Optional<Refusal> in(Throwable failure) {
        // The bound ends a cycle of causes, and a getCause that makes a new exception each time.
        Throwable link = failure;
        for (int depth = 0; link != null && depth < 64; depth++, link = link.getCause()) {
            if (link instanceof Refusal refusal) {
                return Optional.of(refusal);
            }
        }
        return Optional.empty();
    }

    /** The pool's name. */
    String pool();

    /** Why the task was not served. */
    Reason reason();

    /** Tasks that held a slot at that moment. */
    int active();

    /** Tasks that were waiting at that moment. */
    int queued();

    /** When it is worth trying again: whole seconds, at least one. */
    Duration retryAfter();

    /** What happened, with figures, and what to do. Formatted on each call. */
    String getMessage();

    /** The reasons for which a task is rejected (never accepted), dropped (accepted, never started) or cut short. */
    enum Reason {
        /** There was neither a free slot nor a place in the queue. */
        QUEUE_FULL,
        /** The predicted wait was over {@code max-wait}. */
        WAIT_TOO_LONG,
        /** The deadline had passed, or was nearer than the predicted wait. */
        DEADLINE,
        /** The tenant already held its share of the queue. */
        TENANT_SHARE,
        /** The pool had stopped. */
        SHUTDOWN,
        /** No thread could be started. */
        NO_THREAD,
        /** A newer task took its place, under {@code discard-oldest}; or a call gave way to one of higher priority. */
        EVICTED,
        /** Its deadline passed in the queue, or a call had waited as long as it may. */
        EXPIRED,
        /** Running tasks were deadlocked waiting for it. */
        STARVED,
        /** It ran longer than {@code run-timeout}. Neither a rejection nor a drop. */
        TIMED_OUT;
        private final String text = Words.kebab(this);

        /** The reasons for a rejection. */
        public static List<Reason> rejections() {
            return List.of(QUEUE_FULL, WAIT_TOO_LONG, DEADLINE, TENANT_SHARE, SHUTDOWN, NO_THREAD);
        }

        /** The reasons for a drop. */
        public static List<Reason> drops() {
            return List.of(EVICTED, EXPIRED, STARVED, SHUTDOWN, NO_THREAD);
        }

        /** The name as written in metrics. */
        @Override
        public String toString() {
            return text;
        }
    }

    /** A refusal that takes its facts from another, so that an exception of any class can be one. */
    interface Carrier extends Refusal {
        /** The facts. */
        Refusal refusal();

        @Override
        default String pool() {
            return refusal().pool();
        }

        @Override
        default Reason reason() {
            return refusal().reason();
        }

        @Override
        default int active() {
            return refusal().active();
        }

        @Override
        default int queued() {
            return refusal().queued();
        }

        @Override
        default Duration retryAfter() {
            return refusal().retryAfter();
        }
    }
}
