package dev.governedexecutors.internal.concurrent;

import dev.governedexecutors.internal.logging.Log;
import org.jspecify.annotations.Nullable;

/** Something to do after a lock is released. It is its own queue node, so that handing it on cannot fail. */
public final class Action {
    private final Kind kind;
    private final Runnable body;
    private @Nullable Action next;

    /** What an action may do, which decides the threads that may run it. */
    public enum Kind {
        /** Wakes a thread, and never blocks. */
        WAKE,
        /** Starts or stops the pool's threads, perhaps through the user's thread factory. */
        THREADS,
        /** Interrupts a thread, which blocks while that thread's channel closes. */
        INTERRUPT,
        /** Starts the body of an asynchronous call that had to wait. */
        CALL,
        /** Completes a future or writes to the log. */
        CALLBACK
    }

    /** @param body must be safe to run again after it has thrown a {@link VirtualMachineError} */
    public Action(Kind kind, Runnable body) {
        this.kind = kind;
        this.body = body;
    }

    public Kind kind() {
        return kind;
    }

    @Nullable
    Action next() {
        return next;
    }

    void setNext(@Nullable Action action) {
        next = action;
    }

    /** Returns false if it ran out of memory or stack, and must run again. Never throws. */
    boolean tryRun() {
        try {
            body.run();
        } catch (VirtualMachineError exhausted) {
            return false;
        } catch (Throwable thrown) {
            Log.report(thrown);
        }
        return true;
    }
}
