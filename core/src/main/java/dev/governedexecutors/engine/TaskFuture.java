package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.engine.sync.Headroom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. Its result is <em>decided</em> once, under the floor's lock and together with the
 * task's outcome, and <em>published</em> after the lock by whoever gets there first.
 */
final class TaskFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    final Task task;

    final Floor floor;

    /** A Callable, or a Runnable whose result is already in {@link #preset}. Null once the task is done. */
    private @Nullable Object body;

    private final boolean callable;
    private final @Nullable T preset;

    // The decision: at most one of these.
    private @Nullable Object value;
    private @Nullable Throwable failure;
    private @Nullable Supplier<Throwable> loss;

    // Hints, so plain fields do: a stale read costs a log line or a late thread.
    private boolean awaited;
    private boolean staged;

    /** @param routed whether its task needs room for a route or a schedule */
    TaskFuture(Floor floor, Route route, boolean routed, Object body, boolean callable, @Nullable T preset) {
        this.task = routed ? new RoutedTask(this, route) : new Task(this);
        this.floor = floor;
        this.body = requireNonNull(body, "task");
        this.callable = callable;
        this.preset = preset;
    }

    Object original() {
        return requireNonNull(body);
    }

    boolean isCallable() {
        return callable;
    }

    void forgetBody() {
        body = null;
    }

    @Nullable
    Object call() throws Exception {
        try {
            if (callable) {
                return ((Callable<?>) original()).call();
            }
            ((Runnable) original()).run();
            return preset;
        } catch (CancellationException anothers) {
            // Bare, it would make this future read as cancelled, though its task failed.
            throw new CompletionException(anothers);
        }
    }

    void decide(@Nullable Object result, @Nullable Throwable thrown) {
        value = result;
        failure = thrown;
    }

    void decideLost(Supplier<Throwable> why) {
        loss = why;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // T may be nullable.
    void publish() {
        if (loss != null) {
            super.completeExceptionally(loss.get());
        } else if (failure != null) {
            super.completeExceptionally(failure);
        } else {
            super.complete((T) value);
        }
    }

    boolean hasStages() {
        return staged;
    }

    private boolean hasDependents() {
        return staged || getNumberOfDependents() > 0;
    }

    /** Whether publishing it now would log nothing, run no stage and wake no thread. */
    boolean isQuiet() {
        return failure == null && !hasDependents();
    }

    /** Whether anything has shown an interest in the result. */
    boolean isHeard() {
        return awaited || hasDependents();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!isDone()) {
            endFromOutside(null, new CancellationException(), mayInterruptIfRunning);
        }
        return isCancelled();
    }

    @Override
    public boolean complete(T result) {
        return !isDone() && endFromOutside(result, null, false);
    }

    @Override
    public boolean completeExceptionally(Throwable thrown) {
        requireNonNull(thrown);
        return !isDone() && endFromOutside(null, thrown, false);
    }

    @Override
    @SuppressWarnings({"FutureReturnValueIgnored", "NullAway"
    }) // Both results end up in this future; T may be nullable.
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        requireNonNull(supplier);
        CompletableFuture.<T>supplyAsync(() -> isDone() ? preset : supplier.get(), executor)
                .handle((result, thrown) -> thrown == null ? complete(result) : completeExceptionally(thrown));
        return this;
    }

    @Override
    public void obtrudeValue(T result) {
        complete(result);
        super.obtrudeValue(result);
    }

    @Override
    public void obtrudeException(Throwable thrown) {
        completeExceptionally(thrown);
        super.obtrudeException(thrown);
    }

    /** Even when it loses the race, the future is done on return, as {@code Future} requires. */
    private boolean endFromOutside(@Nullable Object result, @Nullable Throwable thrown, boolean interrupt) {
        Headroom.require(0);
        boolean decisive;
        floor.lock();
        try {
            floor.collect();
            if (task.state != Task.DONE && body instanceof Future<?> theirs) {
                floor.chores.tell(() -> theirs.cancel(false));
            }
            decisive = floor.cancel(task, interrupt);
            if (decisive) {
                decide(result, thrown);
            }
        } finally {
            floor.unlock();
        }
        publish();
        return decisive;
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        staged = true;
        return new CompletableFuture<>();
    }

    @Override
    public CompletionStage<T> minimalCompletionStage() {
        staged = true;
        return super.minimalCompletionStage();
    }

    /** Overrides the method that Java 19 added, so that a failure which is read this way counts as heard. */
    @SuppressWarnings({"MissingOverride", "UnusedMethod", "EffectivelyPrivate"})
    public Throwable exceptionNow() {
        if (isDone() && !isCancelled()) {
            try {
                join();
            } catch (CompletionException failed) {
                return requireNonNullElse(failed.getCause(), failed);
            }
        }
        throw new IllegalStateException("The task has not failed.");
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Worker waiter = beginWait(true);
        try {
            return super.get();
        } finally {
            endWait(waiter);
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        // A limit of years is how invokeAll, among others, says that it has none.
        Worker waiter = beginWait(unit.toDays(timeout) > 365);
        try {
            return super.get(timeout, unit);
        } catch (TimeoutException gaveUp) {
            awaited = false;
            throw gaveUp;
        } finally {
            endWait(waiter);
        }
    }

    @Override
    public T join() {
        Worker waiter = beginWait(true);
        try {
            return super.join();
        } finally {
            endWait(waiter);
        }
    }

    /** Shows the wait to the search for deadlocks, if this thread is a pool's. */
    private @Nullable Worker beginWait(boolean forEver) {
        awaited = true;
        Worker waiter = isDone() ? null : Worker.current();
        if (waiter != null) {
            waiter.awaiting = forEver ? this : null;
            waiter.pausing = !forEver;
        }
        return waiter;
    }

    private static void endWait(@Nullable Worker waiter) {
        if (waiter != null) {
            waiter.awaiting = null;
            waiter.pausing = false;
        }
    }

    @Override
    public T getNow(T valueIfAbsent) {
        awaited |= isDone();
        return super.getNow(valueIfAbsent);
    }
}
