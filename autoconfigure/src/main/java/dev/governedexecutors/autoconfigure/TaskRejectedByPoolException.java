package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.Refusal;
import org.springframework.core.task.TaskRejectedException;

/** A pool bean rejected or dropped a task. */
public final class TaskRejectedByPoolException extends TaskRejectedException implements Refusal.Carrier {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // The facts that a pool passes are serializable.
    private final Refusal refusal;

    /** For pools, which pass the facts. */
    public TaskRejectedByPoolException(Refusal refusal) {
        super("");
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
