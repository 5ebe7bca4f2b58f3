package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolView;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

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
    public void execute(Runnable task) {
        requireNonNull(task, "task");
        gate.submit(Task.of(task, routeUnlessFull()), true);
    }

    @Override
    public boolean tryExecute(Runnable task) {
        requireNonNull(task, "task");
        Route taken = route();
        return gate.refusalAtDoor(taken, false) == null && gate.submit(Task.of(task, taken), false);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return submit(task, true, null);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submit(task, false, result);
    }

    private <T extends @Nullable Object> CompletableFuture<T> submit(
            Object task, boolean callable, @Nullable T result) {
        requireNonNull(task, "task");
        Route taken = routeUnlessFull();
        TaskFuture<T> future = new TaskFuture<>(floor, taken, !taken.isPlain(), task, callable, result);
        gate.submit(future.task, true);
        return future;
    }

    /** Throws from as near the caller as it can: a stack trace is paid for by the frame. */
    private Route routeUnlessFull() {
        Route taken = route();
        Verdict verdict = gate.refusalAtDoor(taken, true);
        if (verdict != null) {
            throw floor.losses.host.exceptionFor(verdict);
        }
        return taken;
    }

    private Route route() {
        String mdcKey = gate.tenantMdcKey();
        String tenant = mdcKey == null || route.tenant() != null ? null : MDC.get(mdcKey);
        return tenant == null ? route : route.withTenant(tenant);
    }

    @Override
    public PoolView withDeadline(Duration deadline) {
        return view(route.withDeadline(Timekeeper.nanos(deadline)));
    }

    @Override
    public PoolView withKey(Object key) {
        return view(route.withKey(requireNonNull(key, "key")));
    }

    @Override
    public PoolView withPriority(int priority) {
        return view(route.withPriority(priority));
    }

    @Override
    public PoolView withTenant(Object tenant) {
        return view(route.withTenant(requireNonNull(tenant, "tenant").toString()));
    }

    @Override
    public PoolView longLived() {
        return view(route.asLongLived());
    }

    private PoolView view(Route changed) {
        return new Submitter(floor, gate, changed);
    }
}
