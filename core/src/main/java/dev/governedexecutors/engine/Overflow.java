package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import org.jspecify.annotations.Nullable;

/** What each rejection policy does with a refusal. Where a policy cannot be followed safely, the submitter is told. */
final class Overflow {
    private final Floor floor;
    private final Runner runner;
    private final PoolHost host;

    Overflow(Floor floor, Runner runner, PoolHost host) {
        this.floor = floor;
        this.runner = runner;
        this.host = host;
    }

    /** Whether the refusal is for want of room, which is all that a policy is about. */
    static boolean appliesTo(Reason reason) {
        return reason == Reason.QUEUE_FULL || reason == Reason.WAIT_TOO_LONG;
    }

    /** Whether the refusal shows that the pool has too much to do. One caller's impatience does not. */
    static boolean isForWantOfRoom(Task task, Reason reason, Tuning tuning) {
        return !task.route().longLived()
                && (appliesTo(reason)
                        || (reason == Reason.DEADLINE && task.deadline - task.acceptedAt == tuning.deadline()));
    }

    /** Outside the locks, since it asks the host: the policy, as far as the task and its submitter can follow it. */
    RejectionPolicy policyFor(Route route) {
        RejectionPolicy policy = floor.tuning.policy();
        if (route.longLived() || (policy == RejectionPolicy.CALLER_RUNS && route.key() != null)) {
            return RejectionPolicy.ABORT;
        }
        if (policy != RejectionPolicy.CALLER_RUNS && policy != RejectionPolicy.BLOCK) {
            return policy;
        }
        if (host.onEventLoop()) {
            return RejectionPolicy.ABORT;
        }
        if (policy == RejectionPolicy.CALLER_RUNS && !host.inTransaction()) {
            return policy;
        }
        // A worker that waits for room may be the one that would have made it.
        return Worker.isWorkerOf(floor) ? RejectionPolicy.ABORT : RejectionPolicy.BLOCK;
    }

    /**
     * Under both locks: deals with a task that was not admitted.
     *
     * @return what the submitter must do after letting go of the locks, if anything
     */
    @Nullable
    Runnable apply(RejectionPolicy policy, Task task, Reason reason, long now) {
        return switch (appliesTo(reason) ? policy : RejectionPolicy.ABORT) {
            case ABORT -> abort(task, reason, now);
            case DISCARD -> discard(task, reason, now);
            case DISCARD_OLDEST -> discardOldest(task, reason, now);
            case CALLER_RUNS -> callerRuns(task);
            case BLOCK -> block(task, reason);
        };
    }

    private Runnable abort(Task task, Reason reason, long now) {
        floor.losses.reject(task, reason, now);
        Verdict verdict = floor.losses.refusal(task, reason, now);
        return () -> refuse(verdict);
    }

    private @Nullable Runnable discard(Task task, Reason reason, long now) {
        if (!task.droppable()) {
            return abort(task, reason, now);
        }
        floor.losses.discard(task, reason, now);
        return null;
    }

    private @Nullable Runnable discardOldest(Task task, Reason reason, long now) {

        Task victim = floor.backlog.leastImportant();
        if (victim == null || !victim.droppable() || !makesWay(victim, task, reason)) {
            return abort(task, reason, now);
        }
        if (floor.admission.missesDeadline(task, now)) {
            return abort(task, Reason.DEADLINE, now);
        }
        floor.losses.drop(victim, floor.losses.loss(Reason.EVICTED, now), now);
        floor.accept(task, now);
        return null;
    }

    /** A task never gives way to a less important one; and against a long wait, only one that is ahead can help. */
    private boolean makesWay(Task victim, Task newcomer, Reason reason) {
        int lead = Integer.compare(newcomer.route().priority(), victim.route().priority());
        return reason == Reason.QUEUE_FULL
                ? lead >= 0
                : lead == 0 && floor.admission.keyWait(newcomer.route()) <= floor.tuning.maxWait();
    }

    Runnable callerRuns(Task task) {
        floor.ledger.submittedDirectly++;
        floor.ledger.count(Outcome.CALLER_RAN, null);
        return () -> runner.runOnCaller(task, floor);
    }

    private Runnable block(Task task, Reason reason) {
        WaitingRoom.Waiter waiter = floor.waitingRoom.join(task, reason);
        long patience = Math.min(floor.tuning.blockTimeout(), Impatient.patienceOf(task));
        return () -> refuse(waiter.await(patience));
    }

    private void refuse(@Nullable Verdict verdict) {
        if (verdict != null) {
            throw floor.losses.host.exceptionFor(verdict);
        }
    }
}
