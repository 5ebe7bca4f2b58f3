package dev.governedexecutors;

import dev.governedexecutors.internal.executor.CurrentTask;
import dev.governedexecutors.spi.TimingListener;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool that accounts for every task. Accepted means it runs; what cannot be served is refused at once.
 *
 * <p>A pool has {@code max-size} slots and {@code queue-capacity} places. Each submission ends in exactly one of the
 * outcomes in {@link PoolSnapshot.Tasks}. Whoever sees a future complete after its task returned also sees that count
 * and the free slot. All methods are thread-safe. This interface is not meant to be implemented by applications.
 */
public interface GovernedExecutor extends ExecutorService, PoolView, AutoCloseable {

    /** Starts to describe a pool. The name appears in thread names, messages and metrics. */
    static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /**
     * Counts the task that this thread is running as failed, although it will return normally. For frameworks that
     * catch and report a task's exception themselves: the pool does not log it. Does nothing outside a pool's worker.
     */
    static void markCurrentTaskFailed(Throwable failure) {
        CurrentTask.markFailed(failure);
    }

    /** The pool's name. */
    String name();

    /** The settings in force. */
    PoolSettings settings();

    @Override
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task);

    @Override
    default CompletableFuture<?> submit(Runnable task) {
        return PoolView.super.submit(task);
    }

    @Override
    default <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return PoolView.super.invokeAll(tasks);
    }

    @Override
    default <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return PoolView.super.invokeAll(tasks, timeout, unit);
    }

    @Override
    default <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        return PoolView.super.invokeAny(tasks);
    }

    @Override
    default <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return PoolView.super.invokeAny(tasks, timeout, unit);
    }

    @Override
    <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result);

    /**
     * Changes sizes, capacity, policy and times, starting from the settings in force. The result is checked whole and
     * applied whole. Settings that the change does not name keep their values. No accepted task is lost, so after a shrink the pool may be over its new bounds for a while.
     *
     * @throws IllegalArgumentException if the result is wrong, and then nothing has changed
     */
    void reconfigure(Consumer<SettingsBuilder<?>> change);

    /** Completes once the pool has terminated. */
    CompletionStage<Void> termination();

    /** The pool's figures at one instant; they add up exactly. */
    PoolSnapshot snapshot();

    /** The tasks that are running now, longest-running first, and at most {@code limit} of them. */
    List<PoolSnapshot.Running> running(int limit);

    /** Tells the listener the times of each task that ends from now on. */
    void addTimingListener(TimingListener listener);

    /**
     * Waits until no task is queued or running and their futures have completed.
     *
     * @return false if the time ran out first
     */
    boolean awaitIdle(Duration timeout) throws InterruptedException;

    /**
     * Stops work until {@link #resume()}: drops what waits, interrupts what runs, and refuses what comes, all with
     * the reason {@code shutdown}. Idle threads end.
     *
     * @return how many tasks never started
     */
    int suspend();

    /** Takes work again after {@link #suspend()}. It also ends a scheduler's wind-down, and does nothing after a shutdown. */
    void resume();

    /**
     * Shuts down and waits for the accepted tasks. When the time is up, or this thread is interrupted, it drops and
     * interrupts what is left, logs the count as an error, and waits one second more.
     *
     * @return whether the pool has terminated
     */
    boolean shutdown(Duration timeout);

    /**
     * Returns the tasks that never started and the periodic tasks that were not running, as they were passed in (a {@code Callable} comes wrapped in a new
     * {@code FutureTask}). They count as dropped: their futures fail, and one that is itself a future is cancelled.
     */
    @Override
    List<Runnable> shutdownNow();

    /** Shuts down and waits with no time limit; an interrupt turns that into {@link #shutdownNow()}. */
    @Override
    void close();
}
