package dev.governedexecutors.autoconfigure.internal.scheduling;

import dev.governedexecutors.autoconfigure.GovernedTaskScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Stands in for the scheduler that Spring's registrar had, and keeps its clock. The registrar turns each initial delay
 * into a time on that clock, so a time that goes to a pool is moved to the pool's.
 */
final class PoolRouter extends TaskSchedulerRouter {
    private final TaskScheduler replaced;
    private final Function<String, TaskScheduler> named;
    private final Supplier<TaskScheduler> plain;

    PoolRouter(TaskScheduler replaced, Function<String, TaskScheduler> named, Supplier<TaskScheduler> plain) {
        this.replaced = replaced;
        this.named = named;
        this.plain = plain;
    }

    @Override
    protected TaskScheduler determineQualifiedScheduler(String name) {
        return named.apply(name);
    }

    @Override
    protected TaskScheduler determineDefaultScheduler() {
        return plain.get();
    }

    @Override
    public Clock getClock() {
        return replaced.getClock();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
        return super.schedule(task, moved(task, startTime));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
        return super.scheduleAtFixedRate(task, moved(task, startTime), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant startTime, Duration delay) {
        return super.scheduleWithFixedDelay(task, moved(task, startTime), delay);
    }

    private Instant moved(Runnable task, Instant time) {
        return determineTargetScheduler(task) instanceof GovernedTaskScheduler pool
                ? time.plus(
                        Duration.between(getClock().instant(), pool.getClock().instant()))
                : time;
    }
}
