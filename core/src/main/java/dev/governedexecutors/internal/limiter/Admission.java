package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.queue.BlockedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The limiter's answer to a ticket. */
public sealed interface Admission {

    /** The answers that need no details. */
    enum Simple implements Admission {
        /** It is granted or queued. */
        ACCEPTED,
        /** It is counted, and its submitter is to run it. */
        RUN_ON_CALLER,
        REFUSED_QUIETLY
    }

    /** It is counted as rejected. */
    record Refused(RefusalDetails details) implements Admission {}

    /** It is accepted, provided that the runner which it needs can start. The limiter itself turns this into another. */
    record Starting(Runner runner) implements Admission {}

    /** Its submitter must {@link #await} the answer, and call {@link Limiter#giveUp} if it stops waiting first. */
    final class Blocked extends BlockedQueue.Submitter implements Admission {
        private final Ticket ticket;
        private final long since;
        private final CountDownLatch answered = new CountDownLatch(1);
        private final Action signal = new Action(Action.Kind.WAKE, answered::countDown);

        // Guarded by the limiter's lock, until the answer.
        private Reason reason;
        private Admission answer = Simple.ACCEPTED;

        Blocked(Ticket ticket, Reason reason) {
            super(ticket);
            this.ticket = ticket;
            this.since = ticket.acceptedAt();
            this.reason = reason;
        }

        /** When its ticket was offered. */
        public long since() {
            return since;
        }

        /** Returns null if the time ran out first. */
        public @Nullable Admission await(long nanos) throws InterruptedException {
            return answered.await(nanos, TimeUnit.NANOSECONDS) ? answer : null;
        }

        Ticket ticket() {
            return ticket;
        }

        /** Why it was last found to have no room. */
        Reason reason() {
            return reason;
        }

        void setReason(Reason latest) {
            reason = latest;
        }

        Admission answer() {
            return answer;
        }

        void answer(Admission value, DeferredActions actions) {
            answer = value;
            actions.add(signal);
        }
    }
}
