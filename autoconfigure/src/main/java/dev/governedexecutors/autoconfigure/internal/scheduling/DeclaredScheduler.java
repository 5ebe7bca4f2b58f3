package dev.governedexecutors.autoconfigure.internal.scheduling;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.autoconfigure.GovernedTaskScheduler;
import dev.governedexecutors.autoconfigure.internal.pools.PoolBean;
import dev.governedexecutors.autoconfigure.internal.pools.PoolFactory;
import dev.governedexecutors.spi.HostedPool;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.DelegatingErrorHandlingRunnable;
import org.springframework.util.ErrorHandler;

/** The bean of a declared pool of kind {@code scheduled}. It is not final, so that a class-based proxy can wrap it. */
public class DeclaredScheduler extends GovernedTaskScheduler implements PoolBean {
    private final HostedPool pool;
    private final GovernedScheduler scheduler;
    private final PoolFactory factory;

    DeclaredScheduler(String name, PoolFactory factory) {
        this(factory.start(name), factory);
    }

    private DeclaredScheduler(HostedPool pool, PoolFactory factory) {
        super(pool);
        this.pool = pool;
        this.scheduler = (GovernedScheduler) pool;
        this.factory = factory;
    }

    @Override
    public HostedPool hostedPool() {
        return pool;
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        return new TriggeredTask(handled(task), trigger, getClock()).scheduleOn(scheduler);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
        return schedule(handled(task), TimeUnit.NANOSECONDS.convert(until(startTime)), TimeUnit.NANOSECONDS);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
        return repeat(handled(task), PeriodicDelays.fixedRate(until(startTime), period, System::nanoTime));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return repeat(handled(task), PeriodicDelays.fixedRate(Duration.ZERO, period, System::nanoTime));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant startTime, Duration delay) {
        return repeat(handled(task), PeriodicDelays.fixedDelay(until(startTime), delay));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return repeat(handled(task), PeriodicDelays.fixedDelay(Duration.ZERO, delay));
    }

    /** A start in the past means now, as for Spring's schedulers: no runs are owed for the time before the call. */
    private Duration until(Instant start) {
        Duration left = Duration.between(getClock().instant(), start);
        return left.isNegative() ? Duration.ZERO : left;
    }

    /** The pool counts a failure that the application's handler takes, and leaves the logging to that handler. */
    private Runnable handled(Runnable task) {
        ErrorHandler handler = factory.errorHandlerFor(pool.name());
        return handler == null
                ? task
                : new DelegatingErrorHandlingRunnable(task, failure -> {
                    GovernedExecutor.markCurrentTaskFailed(failure);
                    handler.handleError(failure);
                });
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
