package dev.governedexecutors;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A way to hand tasks to a pool. What a thread does before it submits a task happens before the task runs, and what
 * the task does happens before its future completes.
 */
public interface PoolView extends Executor {

    /**
     * Runs the task, or applies the rejection policy. An exception from the task is logged and counted.
     *
     * @throws java.util.concurrent.RejectedExecutionException if the pool refuses; it is also a {@link Refusal}
     */
    @Override
    void execute(Runnable task);

    /** Accepts the task or returns false at once. No rejection policy applies; false counts as rejected. */
    boolean tryExecute(Runnable task);

    /**
     * Like {@link #execute}, with a future that always completes. Cancelling it frees a queued task's place at once;
     * {@code cancel(true)} also interrupts a running one. Completing it from outside acts as {@code cancel(false)}.
     */
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task);

    /** Like {@link #submit(Callable)}; the future gives null. */
    CompletableFuture<?> submit(Runnable task);

    /**
     * A view whose tasks are worthless this long after each is submitted. One that would not start in time is refused,
     * and one whose time passes in the queue is dropped; a running task is left alone. The shortest of this, an earlier
     * view's and the pool's {@code deadline} applies. Tasks that such a task submits do not inherit it.
     */
    PoolView withDeadline(Duration deadline);
}
