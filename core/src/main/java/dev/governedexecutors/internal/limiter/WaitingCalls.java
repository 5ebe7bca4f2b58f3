package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.queue.QueueEntry;
import org.jspecify.annotations.Nullable;

/** Indexes the calls among a limiter's waiting tickets. The queue itself is the one that tasks wait in. */
final class WaitingCalls {
    /** Those that have just been given a slot. They start before the lock is released. */
    private final LinkedQueue<QueueEntry> granted = new LinkedQueue<>();

    // The queued ones, by priority and then arrival.
    private final SortedQueue<Ticket> onServerThreads = new SortedQueue<>();
    private final SortedQueue<Ticket> others = new SortedQueue<>();

    private int withoutKey;
    private volatile boolean slotsAreTaken;

    /** Needs no lock. A call with no key is queued only while every slot is taken. */
    boolean allSlotsTaken() {
        return slotsAreTaken;
    }

    private void count(Ticket call, int change) {
        withoutKey += call.hasKey() ? 0 : change;
        if (slotsAreTaken != (withoutKey > 0)) {
            slotsAreTaken = withoutKey > 0;
        }
    }

    LinkedQueue<QueueEntry> granted() {
        return granted;
    }

    void enqueued(Ticket call) {
        indexOf(call).add(call.callWait().byPriority());
        count(call, 1);
    }

    void dequeued(Ticket call) {
        indexOf(call).remove(call.callWait().byPriority());
        count(call, -1);
    }

    private SortedQueue<Ticket> indexOf(Ticket call) {
        return call.callWait().terms().onServerThread() ? onServerThreads : others;
    }

    /** The newest queued call of the lowest priority, if that is below the given one. */
    @Nullable
    Ticket leastImportantBelow(int priority, boolean onServerThreadOnly) {
        Ticket one = newestOfLowest(onServerThreads);
        Ticket other = onServerThreadOnly ? null : newestOfLowest(others);
        Ticket least = one == null || (other != null && goesFirst(other, one)) ? other : one;
        return least != null && least.priority() < priority ? least : null;
    }

    private static @Nullable Ticket newestOfLowest(SortedQueue<Ticket> calls) {
        return calls.lower(calls.firstKey(0) + 1);
    }

    private static boolean goesFirst(Ticket victim, Ticket other) {
        return victim.priority() == other.priority()
                ? victim.acceptedAt() >= other.acceptedAt()
                : victim.priority() < other.priority();
    }
}
