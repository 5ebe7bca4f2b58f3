package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pool as a web request's code sees it. The request is looked up at each submission, so a view can be kept. */
record RequestView(
        PoolView pool,
        @Nullable RequestDeadlines deadlines,
        @Nullable String header,
        @Nullable TaskWatcher watcher) implements PoolView {

    /** The pool itself, where a request could make no difference. */
    static PoolView of(
            GovernedExecutor pool, RequestDeadlines deadlines, @Nullable String header, @Nullable TaskWatcher watcher) {
        // Whatever the policy is now: a live change can make it one that runs tasks or stages on the submitter.
        boolean scoped = deadlines.inUse();
        return scoped || watcher != null ? new RequestView(pool, scoped ? deadlines : null, header, watcher) : pool;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The watcher has it.
    public void execute(Runnable task) {
        if (watcher != null && watcher.wants(task)) {
            submit(task);
        } else if (deadlines == null) {
            pool.execute(task);
        } else {
            inRequest(view -> {
                view.execute(task);
                return true;
            });
        }
    }

    @Override
    public boolean tryExecute(Runnable task) {
        return deadlines == null ? pool.tryExecute(task) : inRequest(view -> view.tryExecute(task));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        CompletableFuture<T> future = deadlines == null ? pool.submit(task) : inRequest(view -> view.submit(task));
        watch(task, future);
        return future;
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        CompletableFuture<T> future =
                deadlines == null ? pool.submit(task, result) : inRequest(view -> view.submit(task, result));
        watch(task, future);
        return future;
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return over(pool.withDeadline(deadline));
    }

    @Override
    public PoolView withKey(Object key) {
        return over(pool.withKey(key));
    }

    @Override
    public PoolView withPriority(int priority) {
        return over(pool.withPriority(priority));
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return over(pool.withTenant(tenant));
    }

    @Override
    public PoolView longLived() {
        return over(pool.longLived());
    }

    private PoolView over(PoolView narrower) {
        return new RequestView(narrower, deadlines, header, watcher);
    }

    private void watch(Object task, CompletableFuture<?> future) {
        if (watcher != null && watcher.wants(task)) {
            watcher.watch(task, future);
        }
    }

    /** Hides the request meanwhile: a task run by its caller, or an evicted task's stages, must not inherit it. */
    private <R> R inRequest(Function<PoolView, R> submission) {
        RequestDeadlines scope = Objects.requireNonNull(deadlines);
        RequestDeadlines.Arrival arrival = scope.swap(null);
        try {
            return submission.apply(RequestDeadlines.shorten(pool, arrival, header));
        } finally {
            scope.swap(arrival);
        }
    }
}
