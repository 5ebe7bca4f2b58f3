package dev.governedexecutors;

import java.util.concurrent.TimeoutException;

/** A task ran longer than its pool's {@code run-timeout}, and was interrupted. Its body may still be running. */
public final class TaskTimeoutException extends TimeoutException implements Refusal.Carrier {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // The facts that a pool passes are serializable.
    private final Refusal refusal;

    /** For pools, which pass the facts. */
    public TaskTimeoutException(Refusal refusal) {
        this.refusal = refusal;
    }

    @Override
    public Refusal refusal() {
        return refusal;
    }

    @Override
    public String getMessage() {
        return refusal.getMessage();
    }
}
