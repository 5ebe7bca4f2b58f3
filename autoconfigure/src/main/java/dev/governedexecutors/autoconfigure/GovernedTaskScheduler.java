package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;

/**
 * A declared pool of kind {@code scheduled} as a bean. A run that throws ends a schedule made through
 * {@link java.util.concurrent.ScheduledExecutorService}, as the JDK specifies, but not one made through
 * {@link TaskScheduler}.
 */
// Not final, so that a post-processor can wrap it in a class-based proxy.
public class GovernedTaskScheduler extends GovernedTaskExecutor implements GovernedScheduler, TaskScheduler {
    private final GovernedScheduler scheduler;

    GovernedTaskScheduler(String name, PoolFactory factory) {
        super(name, factory);
        this.scheduler = factory.startedScheduler(name);
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        TriggeredTask triggered = new TriggeredTask(task, trigger, getClock());
        return triggered.isOver() ? null : repeat(triggered, triggered::nextDelay);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
        return schedule(task, TimeUnit.NANOSECONDS.convert(until(startTime)), TimeUnit.NANOSECONDS);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
        return repeat(task, Cadence.fixedRate(until(startTime), period, System::nanoTime));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return repeat(task, Cadence.fixedRate(Duration.ZERO, period, System::nanoTime));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant startTime, Duration delay) {
        return repeat(task, Cadence.fixedDelay(until(startTime), delay));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return repeat(task, Cadence.fixedDelay(Duration.ZERO, delay));
    }

    /** A start in the past means now, as for Spring's schedulers: no runs are owed for the time before the call. */
    private Duration until(Instant start) {
        Duration left = Duration.between(getClock().instant(), start);
        return left.isNegative() ? Duration.ZERO : left;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return scheduler.schedule(task, delay, unit);
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return scheduler.schedule(task, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return scheduler.scheduleAtFixedRate(task, initialDelay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return scheduler.scheduleWithFixedDelay(task, initialDelay, delay, unit);
    }

    @Override
    public ScheduledFuture<?> repeat(Runnable task, Supplier<@Nullable Duration> nextDelay) {
        return scheduler.repeat(task, nextDelay);
    }

    @Override
    public void windDown() {
        scheduler.windDown();
    }
}
