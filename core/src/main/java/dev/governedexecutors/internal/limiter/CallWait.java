package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import org.jspecify.annotations.Nullable;

/**
 * What the limiter needs for a call that found no free slot. A call brings its own slot and needs no runner: the limiter
 * starts it in that slot as soon as it is granted, and then signals.
 */
public final class CallWait {
    private final Slot slot;
    private final Action signal;
    private final Terms terms;
    private final SortedQueue.Node<Ticket> byPriority;

    /**
     * On what terms a call may wait.
     *
     * @param patience how long it may wait in all, in nanoseconds
     * @param whyNot why it must have a slot at once, if it must
     */
    public record Terms(long patience, @Nullable Shortage whyNot, boolean onServerThread) {}

    /** @param signal runs once the call has started. One that only wakes a thread also runs if the call is lost first */
    public CallWait(Ticket call, Slot slot, Action signal, Terms terms) {
        this.slot = slot;
        this.signal = signal;
        this.terms = terms;
        this.byPriority = new SortedQueue.Node<>(call, call.priority());
    }

    Slot slot() {
        return slot;
    }

    Action signal() {
        return signal;
    }

    boolean parksItsCaller() {
        return signal.kind() == Action.Kind.WAKE;
    }

    Terms terms() {
        return terms;
    }

    SortedQueue.Node<Ticket> byPriority() {
        return byPriority;
    }
}
