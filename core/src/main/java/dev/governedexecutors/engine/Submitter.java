package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A pool, or a view of it: turns what users pass in into tasks for the gate. */
class Submitter implements PoolView {
    final Floor floor;
    private final Gate gate;
    private final Route route;

    Submitter(Floor floor, Gate gate, Route route) {
        this.route = route;
        this.floor = floor;
        this.gate = gate;
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return new Submitter(floor, gate, route.withDeadline(Timekeeper.nanos(deadline)));
    }

    @Override
    public void execute(Runnable task) {
        gate.submit(new Task(requireNonNull(task, "task")), route, true);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        return gate.submit(new Task(requireNonNull(task, "task")), route, false);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return submit(new TaskFuture<>(floor, task));
    }

    @Override
    @SuppressWarnings("NullAway") // The result's type is nullable.
    public CompletableFuture<?> submit(Runnable task) {
        return submit(task, null);
    }

    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submit(new TaskFuture<>(floor, task, result));
    }

    private <T extends @Nullable Object> CompletableFuture<T> submit(TaskFuture<T> future) {
        gate.submit(future.task, route, true);
        return future;
    }
}
