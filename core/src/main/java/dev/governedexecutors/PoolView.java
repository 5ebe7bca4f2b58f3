package dev.governedexecutors;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A way to hand tasks and calls to a pool. What a thread does before it submits a task happens before the task runs, and what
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
    @SuppressWarnings("NullAway") // The result's type is nullable.
    default CompletableFuture<?> submit(Runnable task) {
        return submit(task, null);
    }

    /** Like {@link #submit(Callable)}; the future gives that result. */
    <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result);

    /** Like {@link #submit(Callable)}. Its forks stay in the pool only if that is of kind {@code fork-join}. */
    default <T> CompletableFuture<T> submit(ForkJoinTask<T> task) {
        return submit(new ForkJoinCall<>(Objects.requireNonNull(task, "task")));
    }

    /** As {@link java.util.concurrent.ExecutorService#invokeAll(Collection)}. */
    default <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return Invocations.all(this, tasks, Invocations.NO_LIMIT);
    }

    /** As {@link java.util.concurrent.ExecutorService#invokeAll(Collection, long, TimeUnit)}. */
    default <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return Invocations.all(this, tasks, unit.toNanos(timeout));
    }

    /** As {@link java.util.concurrent.ExecutorService#invokeAny(Collection)}. */
    default <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return Invocations.any(this, tasks, Invocations.NO_LIMIT);
        } catch (TimeoutException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** As {@link java.util.concurrent.ExecutorService#invokeAny(Collection, long, TimeUnit)}. */
    default <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Invocations.any(this, tasks, unit.toNanos(timeout));
    }

    /**
     * Runs the body on this thread, in one of the pool's slots, and returns its result or throws its exception. If no slot
     * is free, the thread waits in the pool's queue: for {@code max-wait} at most, or else for one second, and under
     * {@code block} for {@code block-timeout}. Inside a task or a call of the same pool, with no key or an equal one, the
     * body runs in the slot that the thread already holds.
     *
     * @throws java.util.concurrent.RejectedExecutionException if the body gets no slot; it is also a {@link Refusal}
     * @throws java.util.concurrent.CancellationException if an interrupt ends the wait; the interrupt stays set
     * @throws UnsupportedOperationException if the pool is of kind {@code fork-join} or {@code scheduled}
     */
    <T extends @Nullable Object, X extends Throwable> T call(CheckedSupplier<T, X> body) throws X;

    /** Like {@link #call}, with no result. */
    default <X extends Throwable> void run(CheckedRunnable<X> body) throws X {
        Objects.requireNonNull(body, "body");
        boolean unused = call(() -> {
            body.run();
            return true;
        });
    }

    /**
     * Runs the body in one of the pool's slots, and holds that slot until the stage which the body returns has completed.
     * If a slot is free, the body runs at once on this thread. Otherwise no thread waits, and the body later starts on one
     * of a few pool threads, with this thread's context, so it must not block.
     *
     * @return a future with the stage's result. A refusal fails it. Cancelling it frees the call's place, but leaves a stage
     *     that has started alone
     * @throws UnsupportedOperationException if the pool is of kind {@code fork-join} or {@code scheduled}
     */
    <T extends @Nullable Object> CompletableFuture<T> callAsync(CheckedSupplier<? extends CompletionStage<T>, ?> body);

    /**
     * A view whose tasks are worthless this long after each is submitted. One that would not start in time is refused,
     * and one whose time passes in the queue is dropped; a running task is left alone. The shortest of this, an earlier
     * view's and the pool's {@code deadline} applies. Tasks that such a task submits do not inherit it.
     */
    PoolView withDeadline(Duration deadline);

    /**
     * A view whose tasks run one at a time and in the order they were accepted, together with all others of an equal key.
     * One that waits for its turn holds a place, and no thread.
     *
     * @param key a value such as a String, a Long or a record. Its {@code hashCode} and {@code equals} run on the submitter
     */
    PoolView withKey(Object key);

    /** A view whose tasks start before those of lower priority. Other tasks have priority 0. */
    PoolView withPriority(int priority);

    /** A view whose tasks take turns with those of other tenants. A tenant is known by its {@code toString}. */
    PoolView withTenant(Object tenant);

    /**
     * A view for tasks that run until they are stopped, such as a poll loop. One gets a slot at once or is refused, under
     * every policy. It is never timed out, and its run time is left out of predictions.
     */
    PoolView longLived();

    /**
     * A view that gives every task the context that this thread has now, whichever thread submits the task. Use it where
     * a library hands over work on your behalf, as in {@code future.thenApplyAsync(stage, pool.withCurrentContext())}.
     */
    PoolView withCurrentContext();
}
