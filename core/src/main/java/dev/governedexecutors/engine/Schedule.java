package dev.governedexecutors.engine;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call to a scheduler, from then until its last run ends. A one-off's future is that of its one run. A periodic
 * schedule's is never submitted, and completes when the schedule ends.
 */
final class Schedule<V extends @Nullable Object> implements ScheduledFuture<V> {
    final TaskFuture<V> future;

    /** What each run of a periodic schedule executes. */
    final @Nullable Runnable periodic;

    // Guarded by the floor's lock; the time is also read without it.
    volatile long dueAt;
    long order;

    /** The run that is queued or running, if any. */
    @Nullable
    Task run;

    /** There will be no further run, and {@link #future} has its decision or will get it from {@link #run}. */
    boolean over;

    // Written by the worker after a run, and read by the agenda when that run ends.
    long nextDueAt;

    @Nullable
    Throwable failure;

    private final Floor floor;
    private final @Nullable Cadence cadence;

    /** When a periodic task runs next. */
    interface Cadence {
        /**
         * On the worker, outside the locks. Throwing ends the schedule with that exception.
         *
         * @return a time on the pool's clock, or {@link Timekeeper#NEVER} to end the schedule
         */
        long after(long wasDueAt, @Nullable Throwable thrown) throws Throwable;
    }

    Schedule(Floor floor, TaskFuture<V> future, long dueAt, @Nullable Runnable periodic, @Nullable Cadence cadence) {
        this.floor = floor;
        this.future = future;
        this.dueAt = dueAt;
        this.nextDueAt = dueAt;
        this.periodic = periodic;
        this.cadence = cadence;
    }

    boolean isPeriodic() {
        return periodic != null;
    }

    /** On the worker, when a run's body has returned. */
    void ran(@Nullable Throwable thrown) {
        if (cadence != null) {
            try {
                nextDueAt = cadence.after(dueAt, thrown);
            } catch (Throwable ending) {
                // Bare, a CancellationException would make the schedule read as cancelled.
                failure = ending instanceof CancellationException ? new CompletionException(ending) : ending;
                nextDueAt = Timekeeper.NEVER;
                if (ending != thrown) {
                    Guard.report(ending);
                }
            }
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = false;
        CancellationException why = new CancellationException();
        floor.lockAll();
        try {
            if (!over && (run == null || isPeriodic())) {
                cancelled = true;
                future.decide(null, why);
                floor.agenda.end(this, mayInterruptIfRunning);
            } else if (isPeriodic() && run != null && mayInterruptIfRunning) {
                // Shutdown has ended the schedule and left this run to finish.
                floor.cancel(run, true);
            }
        } finally {
            floor.unlock();
        }
        if (!cancelled && !isPeriodic()) {
            return future.cancel(mayInterruptIfRunning);
        }
        future.publish();
        return future.isCancelled();
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(Duration.ofNanos(dueAt - floor.clock.now()));
    }

    @Override
    public int compareTo(Delayed other) {
        return other instanceof Schedule<?> ours
                ? Long.compare(dueAt, ours.dueAt)
                : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    @Override
    public boolean isCancelled() {
        return future.isCancelled();
    }

    @Override
    public boolean isDone() {
        return future.isDone();
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        return future.get();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return future.get(timeout, unit);
    }
}
