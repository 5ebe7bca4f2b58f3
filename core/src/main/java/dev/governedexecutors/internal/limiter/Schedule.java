package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/** The times at which a ticket is submitted. A periodic schedule uses the same ticket for every run. */
public final class Schedule extends LinkedQueue.Node<Schedule> {
    private final SortedQueue.Node<Ticket> node;

    /** Null for a one-off, whose ticket's result says it all. */
    private final @Nullable Action onEnd;

    private volatile long dueAt;

    /** Written by whoever runs the ticket, before it releases the slot. A run that never started is still due. */
    private long nextDueAt;

    /** Guarded by the limiter's lock. */
    private boolean ended;

    /** @param onEnd for a periodic schedule: runs once when it ends, and must not block */
    public Schedule(Ticket ticket, long dueAt, @Nullable Runnable onEnd) {
        this.node = new SortedQueue.Node<>(ticket, dueAt);
        this.onEnd = onEnd == null ? null : new Action(Action.Kind.WAKE, onEnd);
        this.dueAt = dueAt;
        this.nextDueAt = dueAt;
    }

    public long dueAt() {
        return dueAt;
    }

    public boolean isPeriodic() {
        return onEnd != null;
    }

    /** {@link Ticker#NEVER} ends the schedule. */
    public void setNextDueAt(long time) {
        nextDueAt = time;
    }

    SortedQueue.Node<Ticket> node() {
        return node;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Moves on to the next run, if there is one. */
    boolean advance() {
        if (ended || !isPeriodic() || nextDueAt >= Ticker.NEVER) {
            return false;
        }
        dueAt = nextDueAt;
        return true;
    }

    void end(DeferredActions actions) {
        if (!ended && onEnd != null) {
            actions.add(onEnd);
        }
        ended = true;
    }
}
