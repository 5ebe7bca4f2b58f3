package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.logging.Log;
import org.jspecify.annotations.Nullable;

/** A slot that one of the pool's threads holds, and what that thread is doing in it. */
final class ThreadSlot extends HeldSlot {

    private final CpuMeter.Counters cpu;
    private final QuietCompleter completer = new QuietCompleter(this);

    /** Written before the holder first takes the limiter's lock. */
    private @Nullable Thread thread;

    // The holder's own.
    private TaskResult result = new TaskResult();

    /** Whether the last task left the thread with no context, and no user code has run on it since. */
    private boolean clean;

    /** @param newThread whether its thread will have no past */
    ThreadSlot(Limiter limiter, boolean newThread) {
        setLimiter(limiter);
        this.cpu = new CpuMeter.Counters(newThread);
    }

    /** The slot of the task that this thread is running, whatever calls it is making inside. */
    static @Nullable ThreadSlot current() {
        HeldSlot slot = innermost();
        while (slot instanceof CallSlot) {
            slot = slot.outer();
        }
        return (ThreadSlot) slot;
    }

    /** Returns the one that it replaces: a fork-join thread that waits for one task may run another meanwhile. */
    static @Nullable HeldSlot makeCurrent(@Nullable HeldSlot slot) {
        HeldSlot outer = innermost();
        setInnermost(slot);
        return outer;
    }

    /** Whether this thread is running a task that nobody would retry, in any pool. */
    static boolean runsFollowUp() {
        ThreadSlot slot = current();
        Ticket ticket = slot == null ? null : slot.ticket();
        return ticket != null && ticket.isFollowUp();
    }

    @Override
    @Nullable
    HeldSlot outer() {
        return null;
    }

    void setThread(Thread holder) {
        thread = holder;
    }

    @Override
    Thread thread() {
        return requireNonNull(thread);
    }

    @Override
    boolean hasThread() {
        return thread != null;
    }

    QuietCompleter completer() {
        return completer;
    }

    CpuMeter.Counters cpu() {
        return cpu;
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
