package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.TaskTimeoutException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rejects, drops and times out tasks, never in silence: each is counted, logged, and told to whoever waits. */
final class Losses {
    private final Floor floor;
    final PoolHost host;

    private final LogLimit rejectionLines = new LogLimit();
    private final LogLimit dropLines = new LogLimit();
    private final LogLimit timeoutLines = new LogLimit();

    Losses(Floor floor, PoolHost host) {
        this.floor = floor;
        this.host = host;
    }

    // All of this is called under the floor's lock.

    /** Why a task is not accepted. Its {@code acceptedAt} is when it was offered. */
    Verdict refusal(Task task, Reason reason, long now) {
        floor.pace.refresh(now);
        return switch (reason) {
            case WAIT_TOO_LONG ->
                verdict(reason, false, floor.admission.predictedWait(task.route()), floor.tuning.maxWait(), now);
            case DEADLINE ->
                verdict(reason, false, floor.admission.predictedWait(task.route()), task.deadline - now, now);
            case TENANT_SHARE -> verdict(reason, false, 0, floor.tuning.tenantPlaces(), now);
            default ->
                verdict(reason, false, task.route().longLived() ? Verdict.LONG_LIVED : now - task.acceptedAt, 0, now);
        };
    }

    private Verdict verdict(Reason reason, boolean accepted, long time, long allowed, long now) {
        return new Verdict(
                floor.settings.name(),
                reason,
                accepted,
                floor.active(),
                floor.limit(),
                floor.tuning.capacity() - floor.freePlaces(),
                floor.tuning.capacity(),
                time,
                allowed,
                floor.pace.retryAfter(now),
                "");
    }

    /** Counts a submission that was never accepted. */
    void reject(Task task, Reason reason, long now) {
        floor.ledger.submittedDirectly++;
        floor.ledger.count(Outcome.REJECTED, reason);
        floor.ledger.turnedAway += Overflow.isForWantOfRoom(task, reason, floor.tuning) ? 1 : 0;
        if (rejectionLines.allows(now)) {
            log(refusal(task, reason, now), rejectionLines);
        }
    }

    void refusedAtDoor(long tasks) {
        floor.ledger.refusedAtDoor(tasks);
        rejectionLines.skip(tasks);
    }

    /** Rejects a task without telling its submitter, except through its future. */
    void discard(Task task, Reason reason, long now) {
        reject(task, reason, now);
        abandon(task, new Loss(refusal(task, reason, now)));
        task.clear();
    }

    /** What to drop tasks with, or time them out. */
    Loss loss(Reason reason, long now) {
        return new Loss(verdict(reason, true, 0, floor.tuning.runTimeout(), now));
    }

    Loss loss(Reason reason, String cycle, long now) {
        return new Loss(verdict(reason, true, 0, 0, now).naming(cycle));
    }

    /** Drops a task that has not started. */
    void drop(Task task, Loss loss, long now) {
        abandon(task, loss);
        Reason reason = loss.verdict.reason();
        floor.ledger.turnedAway += reason == Reason.EVICTED || reason == Reason.EXPIRED ? 1 : 0;
        floor.settle(task, Outcome.DROPPED, reason);
        if (dropLines.allows(now)) {
            log(loss.verdict, dropLines);
        }
    }

    /** Interrupts a task that has run too long, and fails it unless it was cancelled first. */
    void timeOut(Task task, Loss loss, long now) {
        task.timedOut = true;
        if (floor.settle(task, Outcome.TIMED_OUT, null)) {
            abandon(task, loss);
            if (timeoutLines.allows(now)) {
                log(loss.verdict, timeoutLines);
            }
        }
        task.worker().interrupt();
    }

    /** Ends every future that stands for the task. */
    private void abandon(Task task, Loss loss) {
        TaskFuture<?> future = task.future();
        if (future != null) {
            future.decideLost(loss);
            floor.chores.tell(future::publish);
        }
        if (task.original() instanceof Future<?> theirs) {
            floor.chores.tell(() -> theirs.cancel(false));
        }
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
                try {
                    made = verdict.reason() == Reason.TIMED_OUT
                            ? new TaskTimeoutException(verdict)
                            : host.exceptionFor(verdict);
                } catch (Throwable instead) {
                    // Any exception is better than a future that never completes.
                    made = instead;
                }
                exception = made;
            }
            return made;
        }
    }
}
