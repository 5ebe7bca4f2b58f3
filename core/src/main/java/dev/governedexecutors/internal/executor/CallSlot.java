package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.queue.TaskOptions;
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

    /** A blocking call that has waited was checked for stack then, at about the depth where it ends. */
    private boolean waited;

    /** The ticket for each call that it serves, if the call's options need none of their own. */
    private @Nullable Ticket plainTicket;

    CallSlot(Thread thread) {
        this.thread = thread;
    }

    /** A ticket for a call that starts at once or not at all. */
    final Ticket ticketFor(TaskOptions options) {
        if (!options.isPlain()) {
            return new Call(options);
        }
        if (plainTicket == null) {
            plainTicket = new Call(options);
        }
        return plainTicket;
    }

    /** Makes this the innermost slot of this thread, inside the given one. */
    final void enter(Limiter limiter, @Nullable HeldSlot around) {
        outer = around;
        thread = Thread.currentThread();
        setLimiter(limiter);
        setInnermost(this);
    }

    /** For the thread's spare slot, which is its innermost already. */
    final void reenter(Limiter limiter) {
        setLimiter(limiter);
    }

    /** After a blocking call. A thread keeps its outermost slot as a spare, so that its next call allocates nothing. */
    final void leaveAsSpare() {
        setLimiter(null);
        waited = false;
        if (outer != null) {
            setInnermost(outer);
        }
    }

    /** For a call that goes on without this thread. */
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

    final void markWaited() {
        waited = true;
    }

    @Override
    protected final boolean hasStackInReserve() {
        return waited;
    }

    @Override
    public final boolean isInterruptible() {
        return false;
    }

    @Override
    protected final void sendInterrupt() {
        throw new IllegalStateException("A call is never interrupted.");
    }

    private static final class Call extends Ticket {
        private final boolean plain;

        Call(TaskOptions options) {
            super(options, true);
            plain = options.isPlain();
        }

        @Override
        protected boolean mayUseCachedSlot() {
            return plain;
        }
    }
}
