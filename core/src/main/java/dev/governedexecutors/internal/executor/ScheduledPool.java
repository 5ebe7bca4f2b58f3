package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pool with the scheduling methods. */
final class ScheduledPool extends Pool implements GovernedScheduler {
    /** Short of {@link Ticker#NEVER}, which would end the schedule. Still some decades. */
    private static final long FARTHEST = Ticker.NEVER / 2;

    ScheduledPool(Engine engine, PoolHost host) {
        super(engine, host);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return once(task, false, unit.toNanos(delay));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return once(task, true, unit.toNanos(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        long nanos = positive(unit.toNanos(period), "period");
        return untilItThrows(task, unit.toNanos(initialDelay), wasDueAt -> wasDueAt + nanos);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        long nanos = positive(unit.toNanos(delay), "delay");
        return untilItThrows(task, unit.toNanos(initialDelay), wasDueAt -> in(nanos));
    }

    @Override
    public ScheduledFuture<?> repeat(Runnable task, Supplier<@Nullable Duration> nextDelay) {
        return periodic(task, in(nextDelay.get()), (wasDueAt, thrown) -> in(nextDelay.get()));
    }

    @Override
    public void windDown() {
        engine().limiter().windDown();
    }

    private static long positive(long nanos, String name) {
        if (nanos <= 0) {
            throw new IllegalArgumentException("The " + name + " must be above zero.");
        }
        return Math.min(nanos, FARTHEST);
    }

    private long in(long nanos) {
        return engine().ticker().now() + Math.min(nanos, FARTHEST);
    }

    private long in(@Nullable Duration delay) {
        return delay == null ? Ticker.NEVER : in(Ticker.nanos(delay));
    }

    private <V extends @Nullable Object> ScheduledFuture<V> once(Object task, boolean callable, long delay) {
        long dueAt = in(Math.max(0, delay));
        TaskFuture<V> future = new TaskFuture<>(
                engine().context(),
                task,
                callable,
                null,
                TaskOptions.NONE,
                (work, none) -> new ScheduledTask.OneOff(work, dueAt));
        if (Continuations.include(task)) {
            engine().invoker().prepareContinuation(future.ticket());
        } else {
            engine().invoker().prepare(future.ticket());
        }
        return add(future.ticket(), future);
    }

    private ScheduledFuture<?> untilItThrows(Runnable task, long initialDelay, LongUnaryOperator next) {
        return periodic(task, in(Math.max(0, initialDelay)), (wasDueAt, thrown) -> {
            if (thrown != null) {
                throw thrown;
            }
            return next.applyAsLong(wasDueAt);
        });
    }

    private ScheduledFuture<?> periodic(Runnable task, long dueAt, ScheduledTask.Recurrence recurrence) {
        requireNonNull(task, "task");
        ScheduledTask.Periodic periodic = new ScheduledTask.Periodic(
                engine().limiter(), task, engine().invoker().decoratePeriodic(task), dueAt, recurrence);
        return dueAt < Ticker.NEVER
                ? add(periodic, periodic.result())
                : new ScheduleFuture<>(CompletableFuture.completedFuture(null), periodic.schedule(), engine().ticker());
    }

    private <V extends @Nullable Object> ScheduledFuture<V> add(Task task, Future<V> result) {
        ScheduledFuture<V> future = new ScheduleFuture<>(result, requireNonNull(task.schedule()), engine().ticker());
        if (engine().limiter().schedule(task) instanceof Admission.Refused refused) {
            throw engine().context().exceptionFor(refused.details());
        }
        return future;
    }
}
