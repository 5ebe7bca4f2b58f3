package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import org.jspecify.annotations.Nullable;

/** In or not, and why. Called under the floor's lock, with the inbox empty. */
final class Admission {
    private final Floor floor;

    Admission(Floor floor) {
        this.floor = floor;
    }

    /** Accepts the task, or gives the reason not to and counts nothing. */
    @Nullable
    Reason admit(Task task, long now) {
        Reason reason = judge(task, now);
        if (reason == null) {
            floor.accept(task, now);
        }
        return reason;
    }

    private @Nullable Reason judge(Task task, long now) {
        Tuning tuning = floor.tuning;
        if (floor.lifecycle.state() != State.RUNNING) {
            return Reason.SHUTDOWN;
        }
        if (task.deadline <= now) {
            return Reason.DEADLINE;
        }
        if (tuning.isPaced() || task.hasDeadline()) {
            floor.pace.refresh(now);
        }
        if (isFull() && tuning.queuesFirst() && floor.limit() < tuning.maxSize()) {
            // The new slot goes to the oldest task, and the newcomer takes its place.
            floor.limit(floor.limit() + 1);
        }
        if (floor.hasFreeSlot()) {
            return null;
        }
        if (isFull()) {
            return Reason.QUEUE_FULL;
        }
        if (tuning.maxWait() < Timekeeper.NEVER && position() > floor.pace.places()) {
            return Reason.WAIT_TOO_LONG;
        }
        return missesDeadline(task, now) ? Reason.DEADLINE : null;
    }

    private boolean isFull() {
        return !floor.hasFreeSlot() && floor.backlog.size() >= floor.tuning.capacity();
    }

    boolean missesDeadline(Task task, long now) {
        return task.hasDeadline() && predictedWait() > task.deadline - now;
    }

    long predictedWait() {
        return floor.pace.predictor.waitAt(position());
    }

    /** How many slots must come free for a newcomer to start. */
    private long position() {
        return floor.backlog.size() + 1L + Math.max(0, floor.active() - floor.limit());
    }
}
