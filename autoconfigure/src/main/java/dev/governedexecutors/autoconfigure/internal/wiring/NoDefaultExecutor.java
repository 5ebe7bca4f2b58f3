package dev.governedexecutors.autoconfigure.internal.wiring;

import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.TaskRejectedException;

/**
 * Keeps a lone pool from being the only {@code TaskExecutor}. Spring gives plain {@code @Async} the only bean of that
 * type whatever its flags; with two that both stand back, it goes on as if there were none.
 */
final class NoDefaultExecutor implements TaskExecutor {
    static final String NAME = "governedExecutorsNoDefaultExecutor";

    @Override
    public void execute(Runnable task) {
        throw new TaskRejectedException("This bean is a placeholder that runs nothing. Ask for a pool by its name.");
    }
}
