package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.limiter.Limiter;
import org.jspecify.annotations.Nullable;

/** The slot that a call brings. Its thread is not the pool's, so it is never interrupted. */
class CallSlot extends HeldSlot {
    /** Stands for the thread of a call that has none. It never starts, so its stack is empty. */
    static final Thread NO_THREAD = new Thread(null, null, "asynchronous call", 0, false);

    static {
        NO_THREAD.setContextClassLoader(null);
    }

    /** Others read it only to report on it, and a stale value does no harm there. */
    private Thread thread;

    private @Nullable HeldSlot outer;

    CallSlot(Limiter limiter, Thread thread) {
        super(limiter);
        this.thread = thread;
    }

    /** Makes this the innermost slot of this thread, inside the given one. */
    final void enter(@Nullable HeldSlot around) {
        outer = around;
        thread = Thread.currentThread();
        setInnermost(this);
    }

    final void leave() {
        setInnermost(outer);
        outer = null;
        thread = NO_THREAD;
    }

    @Override
    final @Nullable HeldSlot outer() {
        return outer;
    }

    @Override
    final Thread thread() {
        return thread;
    }

    @Override
    final boolean hasThread() {
        return thread != NO_THREAD;
    }

    @Override
    public final boolean isInterruptible() {
        return false;
    }

    @Override
    protected final void sendInterrupt() {
        throw new IllegalStateException("A call is never interrupted.");
    }
}
