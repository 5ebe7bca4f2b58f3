package dev.governedexecutors.internal.executor;

import java.util.concurrent.CancellationException;

/** Ends the future of a schedule. Most timeouts are cancelled and never read, and a stack trace would cost more than all else. */
final class ScheduleCancelledException extends CancellationException {
    private static final long serialVersionUID = 1L;

    ScheduleCancelledException() {
        super("The schedule was cancelled, or its pool has shut down.");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
