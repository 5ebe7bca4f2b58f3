package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.logging.Log;
import org.jspecify.annotations.Nullable;

/** A slot that a thread holds, and what that thread is doing in it. */
final class ThreadSlot extends Slot {
    private static final ThreadLocal<@Nullable ThreadSlot> CURRENT = new ThreadLocal<>();

    private final Limiter limiter;
    private final CpuMeter.Counters cpu;
    private final QuietCompleter completer = new QuietCompleter(this);

    /** Written before the holder first takes the limiter's lock. */
    private @Nullable Thread thread;

    private volatile @Nullable Wait wait;

    // The holder's own.
    private TaskResult result = new TaskResult();

    /** Whether the last task left the thread with no context, and no user code has run on it since. */
    private boolean clean;

    /** A pool's future, as the search for deadlocks sees it. */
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

    /** A wait for a pool's future. */
    record Wait(Awaited future, WaitKind kind) {}

    /** @param newThread whether its thread will have no past */
    ThreadSlot(Limiter limiter, boolean newThread) {
        this.limiter = limiter;
        this.cpu = new CpuMeter.Counters(newThread);
    }

    static @Nullable ThreadSlot current() {
        return CURRENT.get();
    }

    /** Returns the one that it replaces: a fork-join thread that waits for one task may run another meanwhile. */
    static @Nullable ThreadSlot makeCurrent(@Nullable ThreadSlot slot) {
        ThreadSlot outer = CURRENT.get();
        CURRENT.set(slot);
        return outer;
    }

    /** Whether this thread is running a task that nobody would retry, in any pool. */
    static boolean runsFollowUp() {
        ThreadSlot slot = CURRENT.get();
        Ticket ticket = slot == null ? null : slot.ticket();
        return ticket != null && ticket.isFollowUp();
    }

    boolean belongsTo(Limiter other) {
        return limiter == other;
    }

    void setThread(Thread holder) {
        thread = holder;
    }

    /** Only once it has been busy. */
    Thread thread() {
        return requireNonNull(thread);
    }

    boolean hasThread() {
        return thread != null;
    }

    QuietCompleter completer() {
        return completer;
    }

    CpuMeter.Counters cpu() {
        return cpu;
    }

    @Nullable
    Wait currentWait() {
        return wait;
    }

    void setWait(@Nullable Wait value) {
        wait = value;
    }

    TaskResult result() {
        return result;
    }

    /** Returns the one that it replaces. */
    TaskResult swapResult(TaskResult next) {
        TaskResult previous = result;
        result = next;
        return previous;
    }

    boolean isClean() {
        return clean;
    }

    void setClean(boolean value) {
        clean = value;
    }

    /** The monitor is shared only with the holder, which waits here for an interrupt that is on its way. */
    @Override
    protected synchronized void sendInterrupt() {
        if (isInterruptRequested()) {
            Log.runGuarded(thread()::interrupt);
        }
    }

    /** On the holder, between tasks: leaves no interrupt set, and none to come. */
    void clearInterrupt() {
        if (isInterruptRequested()) {
            synchronized (this) {
                clearInterruptRequest();
            }
        }
        Thread.interrupted();
    }
}
