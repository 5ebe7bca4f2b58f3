package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * A declared pool as a bean. It refuses with {@link TaskRejectedByPoolException}. The application context stops it, so
 * application code need not.
 */
// Not final, so that a post-processor can wrap it in a class-based proxy.
public class GovernedTaskExecutor implements GovernedExecutor, AsyncTaskExecutor {
    private final GovernedExecutor pool;
    private final PoolView view;

    /** Whether a request can make a difference to this pool. */
    private final boolean inRequests;

    GovernedTaskExecutor(String name, PoolFactory factory) {
        this.pool = factory.start(name);
        this.view = factory.viewOf(pool);
        this.inRequests = view instanceof RequestView request && request.deadlines() != null;
    }

    @Override
    public void execute(Runnable task) {
        view.execute(task);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return view.withDeadline(deadline);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        return view.tryExecute(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return view.submit(task);
    }

    @Override
    public CompletableFuture<?> submit(Runnable task) {
        return view.submit(task);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only passes a loss on.
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        if (!inRequests) {
            return pool.submit(task, result);
        }
        CompletableFuture<T> future = view.submit(Executors.callable(task, result));
        if (task instanceof Future<?> theirs) {
            // The adapter hides it from the pool, which would cancel it on a drop.
            future.whenComplete((value, failure) -> theirs.cancel(false));
        }
        return future;
    }

    // Spring's own versions of these two make a future that the pool could neither fail nor see cancelled.

    @Override
    @SuppressWarnings("unchecked") // The future gives null, the one value of Void.
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return (CompletableFuture<Void>) view.submit(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return view.submit(task);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return invokeAll(tasks, Batch.NO_LIMIT, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        if (!inRequests) {
            return pool.invokeAll(tasks, timeout, unit);
        }
        try (Batch<T> batch = new Batch<>(view, tasks, unit.toNanos(timeout))) {
            return batch.all();
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Batch.NO_LIMIT, TimeUnit.NANOSECONDS);
        } catch (TimeoutException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!inRequests) {
            return pool.invokeAny(tasks, timeout, unit);
        }
        try (Batch<T> batch = new Batch<>(view, tasks, unit.toNanos(timeout))) {
            return batch.any();
        }
    }

    @Override
    public String name() {
        return pool.name();
    }

    @Override
    public PoolSettings settings() {
        return pool.settings();
    }

    @Override
    public PoolSnapshot snapshot() {
        return pool.snapshot();
    }

    @Override
    public List<PoolSnapshot.Running> running(int limit) {
        return pool.running(limit);
    }

    @Override
    public void addTimingListener(TimingListener listener) {
        pool.addTimingListener(listener);
    }

    @Override
    public boolean awaitIdle(Duration timeout) throws InterruptedException {
        return pool.awaitIdle(timeout);
    }

    @Override
    public int suspend() {
        return pool.suspend();
    }

    @Override
    public void resume() {
        pool.resume();
    }

    @Override
    public void shutdown() {
        pool.shutdown();
    }

    @Override
    public boolean shutdown(Duration timeout) {
        return pool.shutdown(timeout);
    }

    @Override
    public List<Runnable> shutdownNow() {
        return pool.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return pool.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return pool.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return pool.awaitTermination(timeout, unit);
    }

    @Override
    public void close() {
        pool.close();
    }

    @Override
    public String toString() {
        return pool.toString();
    }
}
