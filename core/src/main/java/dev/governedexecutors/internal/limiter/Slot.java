package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.overload.Cohort;
import org.jspecify.annotations.Nullable;

/**
 * What a running ticket holds. A {@link Runner} reuses one for all its tickets, but any caller can bring its own. The
 * limiter's lock guards it.
 *
 * <p>A slot is <em>busy</em> from a ticket's start until its holder has also run the ticket's callbacks. It counts against
 * the limit only until the work returns, but predictions go by the whole time, since the holder can start nothing else.
 */
public abstract class Slot extends LinkedQueue.Node<Slot> {
    private @Nullable Ticket ticket;
    private long acceptedAt;
    private long startedAt;
    private long endedAt;
    private long timedOutAt;
    private long busyBefore;
    private boolean busy;
    private boolean longLived;
    private boolean timedOut;
    private boolean failed;
    private boolean refused;
    private boolean wasAlone;

    /** How many tickets were in progress when its own started, or 0 if the adaptive limit was not told of that. */
    private int concurrency;

    /** Its ticket's place in a sample of run times, if any. */
    private Cohort.@Nullable Member member;

    /** Set under the limiter's lock. Until the holder has cleared it, no other ticket starts in this slot. */
    private volatile boolean interruptRequested;

    // For the SlotCache. The holder writes these with no lock, before it publishes the slot there.
    private SlotCache.@Nullable Entry cacheEntry;
    private int endedInCacheEntry;

    /** Where the holder's next call looks first, which keeps it on memory that its core has. */
    private int cacheIndex;

    /** Whether an interrupt is on its way. Sending one can block. */
    private volatile boolean interruptPending;

    /** Outside the lock: interrupts the holder, unless it has cleared the request. */
    protected abstract void sendInterrupt();

    /** False if the thread that holds it is not the pool's. */
    public boolean isInterruptible() {
        return true;
    }

    /** Whether the thread that is ending its call is known to have stack enough to start the next. */
    protected boolean hasStackInReserve() {
        return false;
    }

    public final @Nullable Ticket ticket() {
        return ticket;
    }

    /** When its latest ticket was accepted. */
    public final long acceptedAt() {
        return acceptedAt;
    }

    public final long startedAt() {
        return startedAt;
    }

    public final boolean isBusy() {
        return busy;
    }

    public final boolean isLongLived() {
        return busy && longLived;
    }

    /** All the time that it has been busy with tickets that are not long-lived. */
    public final long busyTime(long now) {
        return busyBefore + (busy && !longLived ? Math.max(0, now - startedAt) : 0);
    }

    public final boolean hasTimedOut() {
        return timedOut;
    }

    public final boolean isInterruptRequested() {
        return interruptRequested;
    }

    protected final void clearInterruptRequest() {
        interruptRequested = false;
    }

    final void requestInterrupt() {
        interruptRequested = true;
        interruptPending = true;
    }

    final void deliverInterrupt() {
        sendInterrupt();
        interruptPending = false;
    }

    final boolean isInterruptPending() {
        return interruptPending;
    }

    final void markTimedOut(long now) {
        timedOut = true;
        timedOutAt = now;
    }

    /** The last time that its ticket was found to have run too long. */
    final long timedOutAt() {
        return timedOutAt;
    }

    final void occupy(Ticket next, long now) {
        ticket = next;
        acceptedAt = next.acceptedAt();
        startedAt = now;
        busy = true;
        longLived = next.isLongLived();
        timedOut = false;
    }

    final void vacate() {
        ticket = null;
    }

    final void endBusy(long now) {
        busyBefore = busyTime(now);
        busy = false;
    }

    /** @param alone whether the limiter holds no other ticket */
    final void noteEnd(Completion completion, boolean alone, long now) {
        endedAt = now;
        wasAlone = alone;
        failed = completion.failure() != null;
        refused = completion.wasRefused();
    }

    /** When what its holder is doing now began: the work, or the callbacks after it. */
    final long stepStartedAt() {
        return ticket == null ? endedAt : startedAt;
    }

    /** Whether its ticket's end left the limiter idle. */
    final boolean wasAlone() {
        return wasAlone;
    }

    final boolean hasSucceeded() {
        return !failed && !timedOut;
    }

    final boolean wasRefused() {
        return refused;
    }

    final void track(int inProgress, Cohort.@Nullable Member sample) {
        concurrency = inProgress;
        member = sample;
    }

    final SlotCache.@Nullable Entry cacheEntry() {
        return cacheEntry;
    }

    /** How many calls its entry had noted when its own began. */
    final int endedInCacheEntry() {
        return endedInCacheEntry;
    }

    final void setCacheEntry(SlotCache.@Nullable Entry entry, int ended) {
        cacheEntry = entry;
        endedInCacheEntry = ended;
    }

    final int cacheIndex() {
        return cacheIndex;
    }

    final void setCacheIndex(int index) {
        cacheIndex = index;
    }

    final int concurrency() {
        return concurrency;
    }

    final Cohort.@Nullable Member member() {
        return member;
    }
}
