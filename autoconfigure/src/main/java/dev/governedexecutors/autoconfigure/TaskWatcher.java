package dev.governedexecutors.autoconfigure;

import java.util.concurrent.CompletableFuture;

/** Ends a request that waits for a task in a way that the task's future does not reach. Applications do not need this. */
public interface TaskWatcher {

    /** Whether a request waits for this Runnable or Callable. Asked of every task, so it must be cheap. */
    boolean wants(Object task);

    /** Called on the submitting thread, for a task that it wants. */
    void watch(Object task, CompletableFuture<?> future);
}
