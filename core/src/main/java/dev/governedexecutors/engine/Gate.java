package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.engine.sync.Headroom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The one way into a pool: through the door if there is room to spare, else by an exact judgement under both locks. */
final class Gate {
    private final Floor floor;
    private final Door door;
    private final Timekeeper clock;
    private final Runner runner;
    private final Overflow overflow;
    private final boolean inline;

    Gate(Floor floor, Runner runner, PoolHost host) {
        this.floor = floor;
        this.door = floor.door;
        this.clock = floor.clock;
        this.runner = runner;
        this.inline = host.runsInline();
        this.overflow = new Overflow(floor, runner, host);
    }

    /** The MDC entry that names a task's tenant, if any. */
    @Nullable
    String tenantMdcKey() {
        return door.tuning.tenantMdcKey();
    }

    /** The refusal, if the door can give it before anything is made or captured for the task. */
    @Nullable
    Verdict refusalAtDoor(Route route, boolean withPolicy) {
        return (!withPolicy || door.tuning.policy() == RejectionPolicy.ABORT) && route.isPlain()
                ? door.refusal()
                : null;
    }

    /**
     * Submits a task.
     *
     * @param withPolicy whether a refusal goes to the rejection policy, or only makes the result false
     */
    boolean submit(Task task, boolean withPolicy) {
        Route route = task.route();
        runner.prepare(task);
        long now = clock.now();
        task.acceptedAt = now;
        task.deadline = route.longLived() ? Timekeeper.NEVER : now + Math.min(route.deadline(), door.tuning.deadline());
        return (!inline && !route.longLived() && door.offer(task, route)) || judge(task, withPolicy, now);
    }

    private boolean judge(Task task, boolean withPolicy, long now) {
        RejectionPolicy policy = withPolicy ? overflow.policyFor(task.route()) : RejectionPolicy.ABORT;
        Headroom.require(now);
        Runnable sequel = null;
        AtomicReference<Verdict> noThread = null;
        Reason reason;
        floor.lockAll();
        try {
            if (task.route().overtakes()) {
                floor.expectOvertakers();
            }
            boolean onCaller = inline && !task.route().longLived();
            reason = onCaller ? floor.admission.refusesAnywhere(task, now) : floor.admission.admit(task, now);
            if (reason != null && Overflow.isForWantOfRoom(task, reason, floor.tuning)) {
                floor.sampler.filledUp(now);
                floor.pace.refused(now);
                if (policy == RejectionPolicy.ABORT && reason == Reason.QUEUE_FULL) {
                    floor.foundFull(task, now);
                }
            }
            if (reason == null && onCaller) {
                sequel = overflow.callerRuns(task);
            } else if (reason == null) {
                noThread = floor.crew.hireFor(task);
                floor.admission.expectMoreLike(task);
            } else if (withPolicy) {
                sequel = overflow.apply(policy, task, reason, now);
            } else {
                floor.losses.reject(task, reason, now);
            }
        } finally {
            floor.unlock();
        }
        if (sequel != null) {
            sequel.run();
        }
        Verdict verdict = noThread == null ? null : noThread.get();
        if (verdict != null && withPolicy) {
            throw floor.losses.host.exceptionFor(verdict);
        }
        return reason == null && verdict == null;
    }
}
