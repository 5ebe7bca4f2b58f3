package dev.governedexecutors.autoconfigure.internal.scheduling;

import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The future of a schedule with a trigger. As with Spring's scheduler, {@code get} returns after the next run. */
final class NextRunFuture implements ScheduledFuture<@Nullable Object> {
    /** How often a waiting thread looks whether the schedule has ended, which has no callback. */
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(10);

    private final ScheduledFuture<?> schedule;
    private final Supplier<Future<?>> nextRun;

    NextRunFuture(ScheduledFuture<?> schedule, Supplier<Future<?>> nextRun) {
        this.schedule = schedule;
        this.nextRun = nextRun;
    }

    @Override
    public @Nullable Object get() throws InterruptedException, ExecutionException {
        try {
            return get(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public @Nullable Object get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        Future<?> run = nextRun.get();
        long start = System.nanoTime();
        while (!run.isDone()) {
            long left = unit.toNanos(timeout) - (System.nanoTime() - start);
            try {
                return schedule.get(Math.min(left, POLL), TimeUnit.NANOSECONDS);
            } catch (TimeoutException running) {
                if (left <= POLL && !run.isDone()) {
                    throw running;
                }
            }
        }
        return null;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return schedule.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean isCancelled() {
        return schedule.isCancelled();
    }

    @Override
    public boolean isDone() {
        return schedule.isDone();
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return schedule.getDelay(unit);
    }

    @Override
    public int compareTo(Delayed other) {
        return schedule.compareTo(other instanceof NextRunFuture ours ? ours.schedule : other);
    }
}
