package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.concurrent.Caller;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.diagnosis.RunTimes;
import dev.governedexecutors.internal.queue.QueueEntry;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A limiter's figures, to be read while it holds both of its locks. */
public final class LimiterView {
    private final LimiterState state;
    private final long now;

    LimiterView(LimiterState state, long now) {
        this.state = state;
        this.now = now;
    }

    public long now() {
        return now;
    }

    public EffectiveSettings settings() {
        return state.settings.get();
    }

    public State state() {
        return state.lifecycle.state();
    }

    public int limit() {
        return state.allocator.limit();
    }

    public int active() {
        return state.allocator.active();
    }

    /** Whether no task can start until a call has ended. */
    public boolean isFullOfCalls() {
        return state.allocator.runningWithoutRunner() >= limit();
    }

    public int granted() {
        return state.allocator.granted();
    }

    public int lingering() {
        return state.allocator.lingering();
    }

    public int queued() {
        return state.allocator.queued();
    }

    /** The most tickets that have run at once since this was last asked. */
    public int takeMostRunning() {
        return state.allocator.takeMostRunning();
    }

    /** How many keys have tickets that wait behind one of their own. */
    public int busyKeys() {
        return state.queue.keysWithFollowers();
    }

    public int freePlaces() {
        return Math.max(0, state.allocator.freePlaces());
    }

    public int scheduled() {
        return state.schedules.size();
    }

    public int runners() {
        return state.runners.size();
    }

    public int largestRunners() {
        return state.runners.largest();
    }

    /** Whether a newcomer could start at once: a slot is free, and callbacks do not hold its runner. */
    public boolean hasRoomToStart() {
        return active() + state.runners.heldUpByCallbacks() < limit();
    }

    public boolean hasBlockedSubmitters() {
        return !state.blocked.isEmpty();
    }

    /** When the oldest queued ticket was accepted, or {@link Ticker#NEVER}. */
    public long oldestQueuedAt() {
        QueueEntry oldest = state.queue.oldest();
        return oldest == null ? Ticker.NEVER : oldest.acceptedAt();
    }

    /** Whether follow-ups have taken the queue beyond its capacity, as a Kafka poll does. */
    public boolean hasBacklogOfFollowUps() {
        return queued() > settings().capacity() && state.queue.oldest() instanceof Ticket oldest && oldest.isFollowUp();
    }

    /** Like {@link #oldestQueuedAt}, but counting also the tickets that have a slot and wait for a runner. */
    public long oldestWaitingAt() {
        return Math.min(oldestQueuedAt(), state.allocator.oldestGrantedAt());
    }

    /** Whether a one-off schedule is still to be waited for, or the future of a lost ticket has yet to be failed. */
    public boolean hasWorkOutsideSlots() {
        return state.schedules.hasWork() || state.actions.hasBackgroundCallbacks(Caller.WORKER);
    }

    /** When a ticket last got a slot or finished. */
    public long lastProgressAt() {
        long latest = granted() > 0 ? now : lastFinishedAt();
        LinkedQueue<Slot> slots = state.allocator.slots();
        for (Slot slot = slots.first(); slot != null; slot = slots.after(slot)) {
            latest = Math.max(latest, slot.startedAt());
        }
        return latest;
    }

    public long submitted() {
        return state.submitted();
    }

    /** Tickets rejected, evicted or expired for want of room or time. */
    public long turnedAway() {
        return state.stats.turnedAway();
    }

    /** Those of them that made way for newer ones under {@code discard-oldest}. */
    public long evictedByPolicy() {
        return state.stats.evictedByPolicy();
    }

    public long lastFinishedAt() {
        return state.stats.lastFinishedAt();
    }

    public RunTimes runTimes() {
        return state.stats.runTimes();
    }

    public PoolSnapshot.Tasks tasks() {
        return state.stats.tasks(submitted());
    }

    public PoolSnapshot.Timing waitTime() {
        return state.stats.waits().timing(now);
    }

    public PoolSnapshot.Timing runTime() {
        return state.stats.runs().timing(now);
    }

    public PoolSnapshot.@Nullable Failure lastFailure() {
        return state.stats.lastFailure();
    }

    /** Visits each slot, busy or not. */
    public void forEachSlot(Consumer<Slot> visit) {
        LinkedQueue<Slot> slots = state.allocator.slots();
        for (Slot slot = slots.first(); slot != null; slot = slots.after(slot)) {
            visit.accept(slot);
        }
    }

    public boolean isQueued(Ticket ticket) {
        return ticket.state() == Ticket.QUEUED;
    }

    /** The ticket that must leave before this queued one is ready, if any. */
    public @Nullable Ticket predecessorByKey(Ticket queued) {
        return state.queue.turnOfKey(queued) instanceof Ticket turn && turn != queued ? turn : null;
    }
}
