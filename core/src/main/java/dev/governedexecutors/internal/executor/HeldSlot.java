package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.queue.Key;
import org.jspecify.annotations.Nullable;

/** A slot as the thread that holds it sees it. A thread holds several when it makes a call inside a task or another call. */
abstract class HeldSlot extends Slot {
    private static final ThreadLocal<@Nullable HeldSlot> INNERMOST = new ThreadLocal<>();

    /** Null while a {@link CallSlot} is in no thread's use. Only the holder reads it. */
    private @Nullable Limiter limiter;

    private volatile @Nullable Wait wait;

    /** Something of a pool's that a thread can wait for, as the search for deadlocks sees it. */
    interface Awaited {
        Ticket ticket();

        PoolContext pool();

        boolean mayEndWithoutItsTask();
    }

    enum WaitKind {
        TIMED,
        INTERRUPTIBLE,
        UNINTERRUPTIBLE
    }

    /** A wait for a pool's future, or of a call for its slot. */
    record Wait(Awaited future, WaitKind kind) {}

    final void setLimiter(@Nullable Limiter value) {
        limiter = value;
    }

    final boolean isInUse() {
        return limiter != null;
    }

    /** The slot that this thread took last, if any. */
    static @Nullable HeldSlot innermost() {
        HeldSlot slot = INNERMOST.get();
        return slot != null && slot.isInUse() ? slot : null;
    }

    /** Likewise, or else the slot that this thread's last call has left for the next. */
    static @Nullable HeldSlot innermostOrSpare() {
        return INNERMOST.get();
    }

    static void setInnermost(@Nullable HeldSlot slot) {
        INNERMOST.set(slot);
    }

    /** Whether that slot or one around it is held in the limiter: under an equal key, or under any if the key is null. */
    static boolean holds(@Nullable HeldSlot innermost, Limiter limiter, @Nullable Key key) {
        for (HeldSlot slot = innermost; slot != null; slot = slot.outer()) {
            Ticket ticket = slot.limiter == limiter ? slot.ticket() : null;
            if (ticket != null && (key == null || ticket.hasKey(key))) {
                return true;
            }
        }
        return false;
    }

    /** Tells the search for deadlocks what that slot and those around it wait for, if anything. */
    static void showWait(@Nullable HeldSlot innermost, @Nullable Wait wait) {
        for (HeldSlot slot = innermost; slot != null; slot = slot.outer()) {
            slot.wait = wait;
        }
    }

    /** The slot that its thread held when it took this one. Only that thread may ask. */
    abstract @Nullable HeldSlot outer();

    /** Only once it has been busy. */
    abstract Thread thread();

    abstract boolean hasThread();

    final boolean belongsTo(Limiter other) {
        return limiter == other;
    }

    final @Nullable Wait currentWait() {
        return wait;
    }
}
