package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.internal.executor.HeldSlot.WaitKind;
import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.limiter.Ticket.Delivery;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. Its result is <em>decided</em> once, under the limiter's lock and together with the
 * task's outcome. It is <em>published</em> after that lock, by whoever gets there first.
 */
class TaskFuture<T extends @Nullable Object> extends ContextFuture<T> implements HeldSlot.Awaited {
    private final PoolContext pool;
    private final Task task;

    /** A Callable, a Runnable whose result is {@link #preset}, or the body of an {@link AsyncCall}. Null once the task is done. */
    private @Nullable Object body;

    private final boolean callable;
    private final @Nullable T preset;

    /** What the body returned. */
    private @Nullable Object value;

    /** The decision, unless it is that value: a Throwable, a {@link Loss}, or what came from outside. */
    private @Nullable Object otherwise;

    // Hints, so plain fields do: a stale read costs a log line or a late thread.
    private boolean awaited;
    private boolean staged;
    private boolean endsByItself;

    /** An exception that it was cancelled or completed with from outside. */
    private record Imposed(Throwable thrown) {}

    /** A value that it was completed with from outside. */
    private record Substitute(@Nullable Object value) {}

    /** Holds the task's failure, or the pool's, inside a {@link CompletionException}. A class, to spare a field. */
    static final class Wrapping<T extends @Nullable Object> extends TaskFuture<T> {
        Wrapping(PoolContext pool, Object body, boolean callable, @Nullable T preset, TaskOptions options) {
            super(pool, body, callable, preset, options, Task::new);
        }

        @Override
        Throwable asHeld(Throwable failure) {
            return asCompletionException(failure);
        }
    }

    /** @param ticket makes the task, given this future as its work */
    TaskFuture(
            PoolContext pool,
            Object body,
            boolean callable,
            @Nullable T preset,
            TaskOptions options,
            BiFunction<Object, TaskOptions, Task> ticket) {
        this.pool = pool;
        this.body = requireNonNull(body, "task");
        this.callable = callable;
        this.preset = preset;
        this.task = ticket.apply(this, options);
    }

    @Override
    public Task ticket() {
        return task;
    }

    @Override
    public PoolContext pool() {
        return pool;
    }

    @Override
    public boolean mayEndWithoutItsTask() {
        return endsByItself || isDone();
    }

    Object original() {
        return requireNonNull(body);
    }

    boolean isCallable() {
        return callable;
    }

    void forgetBody() {
        body = null;
        if (otherwise != null) {
            value = null;
        }
    }

    /** See {@link Ticket#prefetch}. */
    void prefetch() {
        value = null;
    }

    void call() throws Exception {
        try {
            if (callable) {
                value = ((Callable<?>) original()).call();
            } else {
                ((Runnable) original()).run();
                value = preset;
            }
        } catch (CancellationException anothers) {
            // Bare, it would make this future read as cancelled, though its task failed.
            throw new CompletionException(anothers);
        }
    }

    /** For an asynchronous call, whose value is that of its stage. */
    void setValue(@Nullable Object result) {
        value = result;
    }

    /** Takes the {@link TaskResult} of a run, or whatever else may be the decision. */
    void decide(Object result) {
        otherwise = result instanceof TaskResult ran ? ran.thrown() : result;
    }

    @Nullable
    Object value() {
        return value;
    }

    /** The exception that it is to fail with, unless that is the pool's own. */
    @Nullable
    Throwable thrown() {
        return otherwise instanceof Throwable thrown ? thrown : null;
    }

    /** Completes the future as decided, and runs whatever depends on it. It may be called more than once. */
    @SuppressWarnings({"unchecked", "NullAway"}) // T may be nullable.
    void publish() {
        if (otherwise == null) {
            super.complete((T) value);
        } else if (otherwise instanceof Substitute substitute) {
            super.complete((T) substitute.value());
        } else if (otherwise instanceof Imposed imposed) {
            super.completeExceptionally(imposed.thrown());
        } else {
            super.completeExceptionally(
                    asHeld(otherwise instanceof Loss loss ? loss.exception(pool.exceptions()) : (Throwable) otherwise));
        }
    }

    Throwable asHeld(Throwable failure) {
        return failure;
    }

    /**
     * Under the limiter's lock: sets the value, and runs no dependent. If there is none afterwards, there is nothing left
     * to do, since whoever adds one from now on finds the value and runs it. That spares the worker a second trip to the lock.
     */
    Delivery tryPublishQuietly(QuietCompleter completer) {
        if (otherwise == null && !hasDependents()) {
            completer.complete();
            if (getNumberOfDependents() == 0) {
                return Delivery.DONE;
            }
        }
        return staged ? Delivery.CALLBACKS : Delivery.WAKE;
    }

    boolean hasStages() {
        return staged;
    }

    private boolean hasDependents() {
        return staged || getNumberOfDependents() > 0;
    }

    /** Whether anything has shown an interest in the result. */
    boolean isObserved() {
        return awaited || hasDependents();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!isDone()) {
            CancellationException cancelled =
                    task.schedule() == null ? new CancellationException() : new ScheduleCancelledException();
            endFromOutside(new Imposed(cancelled), mayInterruptIfRunning);
        }
        return isCancelled();
    }

    @Override
    public boolean complete(T result) {
        return !isDone() && endFromOutside(new Substitute(result), false);
    }

    @Override
    public boolean completeExceptionally(Throwable thrown) {
        requireNonNull(thrown);
        return !isDone() && endFromOutside(new Imposed(thrown), false);
    }

    /** Even when it loses the race, the future is done on return, as {@code Future} requires. */
    private boolean endFromOutside(Object result, boolean interrupt) {
        boolean decisive = pool.limiter().cancel(task, result, interrupt);
        if (!isDone()) {
            publish();
        }
        return decisive;
    }

    @Override
    @SuppressWarnings({"FutureReturnValueIgnored", "NullAway"}) // Both results end up in this future.
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        requireNonNull(supplier);
        CompletableFuture.<T>supplyAsync(() -> isDone() ? null : supplier.get(), executor)
                .handle((result, thrown) -> thrown == null ? complete(result) : completeExceptionally(thrown));
        endsByItself = true;
        return this;
    }

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        endsByItself = true;
        return super.orTimeout(timeout, unit);
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T result, long timeout, TimeUnit unit) {
        endsByItself = true;
        return super.completeOnTimeout(result, timeout, unit);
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

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        staged = true;
        return super.newIncompleteFuture();
    }

    @Override
    final Source contexts() {
        return pool.contexts();
    }

    /** Overrides the method that Java 19 added, so that a failure which is read this way counts as observed. */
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
        HeldSlot waiter = beginWait(WaitKind.INTERRUPTIBLE);
        try {
            return super.get();
        } finally {
            HeldSlot.showWait(waiter, null);
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        // A limit of years is how invokeAll, among others, says that it has none.
        HeldSlot waiter = beginWait(unit.toDays(timeout) > 365 ? WaitKind.INTERRUPTIBLE : WaitKind.TIMED);
        try {
            return super.get(timeout, unit);
        } catch (TimeoutException gaveUp) {
            awaited = false;
            throw gaveUp;
        } finally {
            HeldSlot.showWait(waiter, null);
        }
    }

    @Override
    public T join() {
        HeldSlot waiter = beginWait(WaitKind.UNINTERRUPTIBLE);
        try {
            return super.join();
        } finally {
            HeldSlot.showWait(waiter, null);
        }
    }

    /** Shows the wait to the search for deadlocks, if this thread holds a slot. */
    private @Nullable HeldSlot beginWait(WaitKind kind) {
        awaited = true;
        HeldSlot waiter = isDone() ? null : HeldSlot.innermost();
        if (waiter != null) {
            HeldSlot.showWait(waiter, new HeldSlot.Wait(this, kind));
        }
        return waiter;
    }

    @Override
    public T getNow(T valueIfAbsent) {
        awaited |= isDone();
        return super.getNow(valueIfAbsent);
    }
}
