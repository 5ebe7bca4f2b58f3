package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Schedule;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A schedule's future, with its delay. */
final class ScheduleFuture<V extends @Nullable Object> implements ScheduledFuture<V> {
    private final Future<V> result;
    private final Schedule schedule;
    private final Ticker ticker;

    ScheduleFuture(Future<V> result, Schedule schedule, Ticker ticker) {
        this.result = result;
        this.schedule = schedule;
        this.ticker = ticker;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return result.cancel(mayInterruptIfRunning);
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(Duration.ofNanos(schedule.dueAt() - ticker.now()));
    }

    @Override
    public int compareTo(Delayed other) {
        return other instanceof ScheduleFuture<?> ours
                ? Long.compare(schedule.dueAt(), ours.schedule.dueAt())
                : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public boolean isCancelled() {
        return result.isCancelled();
    }

    @Override
    public boolean isDone() {
        return result.isDone();
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        try {
            return result.get();
        } catch (ScheduleCancelledException untraced) {
            throw new CancellationException(untraced.getMessage());
        }
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try {
            return result.get(timeout, unit);
        } catch (ScheduleCancelledException untraced) {
            throw new CancellationException(untraced.getMessage());
        }
    }
}
