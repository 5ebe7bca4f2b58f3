package dev.governedexecutors;

import java.util.concurrent.RejectedExecutionException;

/** A pool rejected or dropped a task. A Spring pool throws a {@code TaskRejectedException} that is a {@link Refusal}. */
public final class TaskRefusedException extends RejectedExecutionException implements Refusal.Carrier {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // The facts that a pool passes are serializable.
    private final Refusal refusal;

    /** For pools, which pass the facts. */
    public TaskRefusedException(Refusal refusal) {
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
