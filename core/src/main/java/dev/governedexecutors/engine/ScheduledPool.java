package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pool with the scheduling methods, which put things on its {@link Agenda}. */
final class ScheduledPool extends Pool implements GovernedScheduler {
    /** Short of {@link Timekeeper#NEVER}, which would end the schedule. Still some decades. */
    private static final long FARTHEST = Timekeeper.NEVER / 2;

    ScheduledPool(Floor floor, Runner runner, PoolHost host) {
        super(floor, runner, host);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return once(placeholder(task), unit.toNanos(delay));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return once(new TaskFuture<V>(floor, Route.PLAIN, true, task, true, null), unit.toNanos(delay));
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
        Schedule.Cadence cadence = (wasDueAt, thrown) -> in(nextDelay.get());
        return periodic(task, in(nextDelay.get()), cadence);
    }

    @Override
    public void windDown() {
        floor.lockAll();
        try {
            floor.agenda.windDown(floor.clock.now());
        } finally {
            floor.unlock();
        }
    }

    private static long positive(long nanos, String name) {
        if (nanos <= 0) {
            throw new IllegalArgumentException("The " + name + " must be above zero.");
        }
        return Math.min(nanos, FARTHEST);
    }

    private long in(long nanos) {
        return floor.clock.now() + Math.min(nanos, FARTHEST);
    }

    private long in(@Nullable Duration delay) {
        return delay == null ? Timekeeper.NEVER : in(Timekeeper.nanos(delay));
    }

    private TaskFuture<@Nullable Object> placeholder(Runnable task) {
        return new TaskFuture<>(floor, Route.PLAIN, true, task, false, null);
    }

    private <V extends @Nullable Object> ScheduledFuture<V> once(TaskFuture<V> future, long delay) {
        runner.prepare(future.task);
        return add(new Schedule<>(floor, future, in(Math.max(0, delay)), null, null));
    }

    private ScheduledFuture<?> untilItThrows(Runnable task, long initialDelay, LongUnaryOperator next) {
        return periodic(task, in(Math.max(0, initialDelay)), (wasDueAt, thrown) -> {
            if (thrown != null) {
                throw thrown;
            }
            return next.applyAsLong(wasDueAt);
        });
    }

    /** Each run is decorated on its worker, where there is no request for a decorator to capture. */
    private ScheduledFuture<?> periodic(Runnable task, long dueAt, Schedule.Cadence cadence) {
        requireNonNull(task, "task");
        Schedule<?> schedule = new Schedule<>(
                floor, placeholder(task), dueAt, () -> runner.decorate(task).run(), cadence);
        if (dueAt >= Timekeeper.NEVER) {
            schedule.over = true;
            schedule.future.publish();
            return schedule;
        }
        return add(schedule);
    }

    private <V extends @Nullable Object> ScheduledFuture<V> add(Schedule<V> schedule) {
        Verdict verdict;
        floor.lockAll();
        try {
            long now = floor.clock.now();
            boolean running = floor.lifecycle.state() == State.RUNNING;
            if (running && floor.freePlaces() > 0) {
                floor.agenda.add(schedule);
                floor.agenda.submitDue(now);
                return schedule;
            }
            Reason reason = running ? Reason.QUEUE_FULL : Reason.SHUTDOWN;
            Task task = schedule.future.task;
            task.acceptedAt = now;
            floor.losses.reject(task, reason, now);
            verdict = floor.losses.refusal(task, reason, now);
        } finally {
            floor.unlock();
        }
        throw floor.losses.host.exceptionFor(verdict);
    }
}
