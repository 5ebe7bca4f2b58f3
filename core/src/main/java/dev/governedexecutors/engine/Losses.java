package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.Refusal.Reason;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rejects and drops tasks, so that neither is ever silent: each is counted, logged, and told to whoever waits. */
final class Losses {
    private final Floor floor;
    private final PoolHost host;
    private final LogLimit rejectionLines = new LogLimit();
    private final LogLimit dropLines = new LogLimit();

    Losses(Floor floor, PoolHost host) {
        this.floor = floor;
        this.host = host;
    }

    /** Outside the locks. */
    RejectedExecutionException exceptionFor(Verdict verdict) {
        return host.exceptionFor(verdict);
    }

    // The rest is called under the floor's lock.

    Verdict verdict(Reason reason, boolean accepted, long waited) {
        return new Verdict(
                floor.settings.name(),
                reason,
                accepted,
                floor.active(),
                floor.limit(),
                floor.backlog.size(),
                floor.tuning.capacity(),
                waited,
                Duration.ofSeconds(1));
    }

    /** Counts a submission that was never accepted. */
    void reject(Reason reason, long waited, long now) {
        floor.ledger.submittedDirectly++;
        floor.ledger.count(Outcome.REJECTED, reason);
        if (rejectionLines.allows(now)) {
            log(verdict(reason, false, waited), rejectionLines);
        }
    }

    /** Drops a task that has not started. */
    void drop(Task task, Loss loss, long now) {
        abandon(task, loss);
        floor.settle(task, Outcome.DROPPED, loss.verdict.reason());
        if (dropLines.allows(now)) {
            log(loss.verdict, dropLines);
        }
    }

    /** Ends every future that stands for a task that will not run. */
    void abandon(Task task, Loss loss) {
        TaskFuture<?> future = task.future();
        if (future != null) {
            future.decideLost(loss);
            floor.chores.tell(future::publish);
        }
        if (task.original() instanceof Future<?> theirs) {
            floor.chores.tell(() -> theirs.cancel(false));
        }
    }

    Loss loss(Reason reason, boolean accepted) {
        return new Loss(verdict(reason, accepted, 0));
    }

    private void log(Verdict verdict, LogLimit limit) {
        String skipped = limit.takeSkipped();
        floor.chores.tell(() -> Guard.LOG.warn("{}{}", verdict.getMessage(), skipped));
    }

    /** The exception for the tasks lost in one stroke, made once and outside the lock. */
    final class Loss implements Supplier<Throwable> {
        private final Verdict verdict;
        private volatile @Nullable Throwable exception;

        private Loss(Verdict verdict) {
            this.verdict = verdict;
        }

        @Override
        public Throwable get() {
            Throwable made = exception;
            if (made == null) {
                made = exceptionFor(verdict);
                exception = made;
            }
            return made;
        }
    }
}
