package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Schedule;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A task that waits for a time, and the future that its scheduler returns. */
abstract class ScheduledTask extends Task {

    ScheduledTask(Object work) {
        super(work, TaskOptions.NONE);
    }

    @Override
    public abstract Schedule schedule();

    /** A task that runs once. Its future is that of the run. */
    static final class OneOff extends ScheduledTask {
        private final Schedule schedule;

        OneOff(Object future, long dueAt) {
            super(future);
            this.schedule = new Schedule(this, dueAt, null);
        }

        @Override
        public Schedule schedule() {
            return schedule;
        }
    }

    /** When a periodic task runs next. */
    interface Recurrence {
        /**
         * On the worker, outside the locks. Throwing ends the schedule with that exception.
         *
         * @return a time on the pool's clock, or {@link Ticker#NEVER} to end the schedule
         */
        long after(long wasDueAt, @Nullable Throwable thrown) throws Throwable;
    }

    /** A task that runs again and again. Its future has no stages, and completes when the schedule ends. */
    static final class Periodic extends ScheduledTask {
        private final Limiter limiter;
        private final Schedule schedule;
        private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                limiter.cancel(Periodic.this, this, mayInterruptIfRunning);
                return super.cancel(false);
            }
        };

        // Null once the schedule has ended, so that a future that is kept does not keep them.
        private volatile @Nullable Runnable original;
        private volatile @Nullable Recurrence recurrence;

        private volatile boolean finished;
        private volatile @Nullable Throwable failure;

        /** @param run what each run executes: the original, inside its decorators */
        Periodic(Limiter limiter, Runnable original, Runnable run, long dueAt, Recurrence recurrence) {
            super(run);
            this.limiter = limiter;
            this.original = original;
            this.recurrence = recurrence;
            this.schedule = new Schedule(this, dueAt, this::ended);
        }

        @Override
        public Schedule schedule() {
            return schedule;
        }

        Future<?> result() {
            return result;
        }

        @Override
        Runnable asUnstarted() {
            return requireNonNullElse(original, super.asUnstarted());
        }

        @Override
        protected boolean isDroppable() {
            return false;
        }

        @Override
        void afterRun(@Nullable Throwable thrown) {
            Recurrence rule = recurrence;
            long next = Ticker.NEVER;
            try {
                next = rule == null ? Ticker.NEVER : rule.after(schedule.dueAt(), thrown);
            } catch (Throwable ending) {
                failure = ending;
                if (ending != thrown) {
                    Log.report(ending);
                }
            }
            finished = next >= Ticker.NEVER;
            schedule.setNextDueAt(next);
        }

        private void ended() {
            Throwable thrown = failure;
            if (!finished) {
                result.completeExceptionally(new ScheduleCancelledException());
            } else if (thrown == null) {
                result.complete(null);
            } else {
                // Bare, a CancellationException would make the schedule read as cancelled.
                result.completeExceptionally(
                        thrown instanceof CancellationException ? new CompletionException(thrown) : thrown);
            }
            original = null;
            recurrence = null;
        }
    }
}
