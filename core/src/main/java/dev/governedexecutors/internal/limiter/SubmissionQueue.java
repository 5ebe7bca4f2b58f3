package dev.governedexecutors.internal.limiter;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.internal.concurrent.Mutex;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.StackReserve;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.VarHandles;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The producers' side of a limiter. It accepts a ticket while the limiter holds fewer than a bound that the limiter
 * publishes. The bound never overstates the room, and a ticket that is turned away here is judged again, exactly, under
 * both locks.
 *
 * <p>The fields here change seldom, so both sides read them from their own caches. What changes with every ticket is in
 * {@link Tail} and {@link Head}.
 */
final class SubmissionQueue extends Padded {
    /** The most tickets here at once, so that emptying it under the limiter's lock takes bounded time. */
    static final int CAPACITY = 4_096;

    private static final int PREFETCHED = 16;
    private static final long UNKNOWN = Long.MIN_VALUE / 2;
    private static final VarHandle RUNNER_TO_WAKE =
            VarHandles.find(MethodHandles.lookup(), "runnerToWake", Runner.class);

    private final Tail tail;
    private final Head head;

    /** The idle runner that the next producer must wake. Set under the limiter's lock; anyone may take it. */
    private volatile @Nullable Runner runnerToWake;

    // Written under the limiter's lock.
    private volatile int bound;

    /** For tickets that may be reordered: a keyed one may need a place although a slot is free. */
    private volatile int reorderedBound;

    /** A bound that comes from a forecast goes out of date, even if nothing happens. */
    private volatile long boundUntil = Ticker.NEVER;

    // Written under both locks.
    /** Set while the bound is exact, and so can refuse a plain ticket as well as accept one. */
    private volatile @Nullable RefusalDetails whileFull;

    private volatile @Nullable DeadlineTerms deadlineTerms;
    private volatile boolean takesOvertakers;

    /** What came of an offer. */
    enum Offer {
        ACCEPTED,
        /** The bound fell meanwhile, so the ticket may lack the runner that it counted on. */
        ACCEPTED_LATE,
        DECLINED
    }

    /**
     * On what terms a ticket with a deadline of its own may come this way.
     *
     * @param least the shortest such deadline that the bound was worked out for
     * @param round when the housekeeper will see the ticket; an earlier deadline would be missed
     * @param until when the forecast behind the bound goes out of date
     */
    record DeadlineTerms(long least, int bound, long round, long until) {

        int boundFor(Ticket ticket, TaskOptions options) {
            return options.deadline() >= least && ticket.deadline() >= round && ticket.acceptedAt() < until ? bound : 0;
        }
    }

    /** The producers' lock, and what it guards. */
    static final class Tail extends Mutex {
        @GuardedBy("this")
        private Ticket last;

        @GuardedBy("this")
        private long appended;

        @GuardedBy("this")
        private long releasedSeen = UNKNOWN;

        @GuardedBy("this")
        private long takenSeen;

        @GuardedBy("this")
        private long refused;

        private Tail(Ticket last) {
            this.last = last;
        }

        /**
         * Starts a hold of both locks, under which tickets can be accepted directly, so that the count released falls.
         *
         * @return how many tickets were refused here since the last time
         */
        @GuardedBy("this")
        long reset() {
            long count = refused;
            refused = 0;
            releasedSeen = UNKNOWN;
            return count;
        }
    }

    /** The consumers' end, which the limiter's lock guards. Producers read the counts, and a stale one is safe. */
    private static final class Head extends Padded {
        private static final VarHandle TAKEN = VarHandles.find(MethodHandles.lookup(), "taken", long.class);
        private static final VarHandle RELEASED = VarHandles.find(MethodHandles.lookup(), "released", long.class);

        /** The ticket taken last. */
        private Ticket before;

        private long taken;

        /** Tickets appended, less this, is what the limiter holds. */
        @SuppressWarnings("unused")
        private long released;

        Head(Ticket before) {
            this.before = before;
        }
    }

    SubmissionQueue() {
        Ticket placeholder = new Ticket(TaskOptions.NONE) {};
        this.tail = new Tail(placeholder);
        this.head = new Head(placeholder);
    }

    Tail producersLock() {
        return tail;
    }

    // For producers, which hold no lock.

    Offer offer(Ticket ticket, TaskOptions options) {
        if (runnerToWake != null) {
            // Waking a runner is the deepest call here, and must not be left half done.
            StackReserve.require(ticket.acceptedAt());
        }
        int boundSeen;
        Tail end = tail;
        end.lock();
        try {
            boundSeen = bound;
            int room = ticket.acceptedAt() >= boundUntil ? 0 : boundFor(ticket, options, boundSeen);
            if (end.appended - end.releasedSeen >= room || end.appended - end.takenSeen >= CAPACITY) {
                long released = (long) Head.RELEASED.getOpaque(head);
                end.takenSeen = (long) Head.TAKEN.getOpaque(head);
                if (end.appended - released >= room || end.appended - end.takenSeen >= CAPACITY) {
                    return Offer.DECLINED;
                }
                end.releasedSeen = released;
            }
            // The one call comes first, so that running out of stack changes nothing.
            end.last.setSuccessor(ticket);
            end.last = ticket;
            end.appended++;
        } finally {
            end.unlock();
        }
        Runner idle = takeRunnerToWake();
        if (idle != null) {
            idle.wake();
        }
        return bound < boundSeen ? Offer.ACCEPTED_LATE : Offer.ACCEPTED;
    }

    private int boundFor(Ticket ticket, TaskOptions options, int plainBound) {
        if (options.deadline() < Ticker.NEVER) {
            DeadlineTerms terms = deadlineTerms;
            return terms == null || options.reorders() ? 0 : Math.min(plainBound, terms.boundFor(ticket, options));
        }
        if (!options.reorders()) {
            return plainBound;
        }
        return options.overtakes() && !takesOvertakers ? 0 : reorderedBound;
    }

    /** Refuses and counts a plain ticket, if the limiter was just found full and still is. */
    @Nullable
    RefusalDetails refuseIfStillFull() {
        if (whileFull == null) {
            return null;
        }
        Tail end = tail;
        end.lock();
        try {
            if (end.appended - (long) Head.RELEASED.getOpaque(head) < bound) {
                whileFull = null;
            }
            RefusalDetails refusal = whileFull;
            end.refused += refusal == null ? 0 : 1;
            return refusal;
        } finally {
            end.unlock();
        }
    }

    @Nullable
    Runner takeRunnerToWake() {
        return runnerToWake == null ? null : (Runner) RUNNER_TO_WAKE.getAndSet(this, (Runner) null);
    }

    // Under the limiter's lock.

    @Nullable
    Ticket peek() {
        return head.before.successor();
    }

    void remove(Ticket first) {
        head.before.forgetSuccessor();
        head.before = first;
        Head.TAKEN.setOpaque(head, head.taken + 1);
        if (head.taken % PREFETCHED == 0) {
            prefetchAfter(first);
        }
    }

    /**
     * Taking a cache line from the producer's core costs a third of an empty task's time, but several such transfers can
     * overlap. The last ticket is left alone, since a producer is about to write to it.
     */
    private static void prefetchAfter(Ticket taken) {
        Ticket ticket = taken.successor();
        for (int i = 0; i < PREFETCHED && ticket != null && ticket.successor() != null; i++) {
            ticket.prefetch();
            ticket = ticket.successor();
        }
    }

    long taken() {
        return head.taken;
    }

    void setRunnerToWake(@Nullable Runner runner) {
        runnerToWake = runner;
    }

    void publishHeld(int held) {
        Head.RELEASED.setOpaque(head, head.taken - held);
    }

    /** After {@link #publishHeld}: how many tickets the limiter may hold, and until when. Returns whether that fell. */
    boolean publishBounds(int plain, int reordered, long until) {
        int before = bound;
        if (plain != before || reordered != reorderedBound || until != boundUntil) {
            reorderedBound = reordered;
            bound = plain;
            boundUntil = until;
        }
        return plain < before;
    }

    // Under both locks. The first two last until the locks are next taken together.

    void refuseWhileFull(RefusalDetails refusal) {
        whileFull = refusal;
    }

    void acceptDeadlines(DeadlineTerms terms) {
        deadlineTerms = terms;
    }

    void withdrawTerms() {
        if (whileFull != null || deadlineTerms != null) {
            whileFull = null;
            deadlineTerms = null;
        }
    }

    void takeOvertakers(boolean allowed) {
        takesOvertakers = allowed;
    }
}
