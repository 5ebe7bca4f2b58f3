package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingAwareRunnable;

/** Submits a task as long-lived if it says, in Spring's way, that it is. */
record SchedulingAwareView(PoolView pool) implements PoolView {

    private PoolView viewFor(Object task) {
        return task instanceof SchedulingAwareRunnable aware && aware.isLongLived() ? pool.longLived() : pool;
    }

    @Override
    public void execute(Runnable task) {
        viewFor(task).execute(task);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        return viewFor(task).tryExecute(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return viewFor(task).submit(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return viewFor(task).submit(task, result);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return new SchedulingAwareView(pool.withDeadline(deadline));
    }

    @Override
    public PoolView withKey(Object key) {
        return new SchedulingAwareView(pool.withKey(key));
    }

    @Override
    public PoolView withPriority(int priority) {
        return new SchedulingAwareView(pool.withPriority(priority));
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return new SchedulingAwareView(pool.withTenant(tenant));
    }

    @Override
    public PoolView longLived() {
        return pool.longLived();
    }
}
