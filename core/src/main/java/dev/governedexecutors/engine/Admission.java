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
        if (floor.lifecycle.state() != State.RUNNING) {
            return Reason.SHUTDOWN;
        }
        if (!hasRoom() && floor.limit() < floor.tuning.maxSize()) {
            // Queue-first growth. The new slot goes to the oldest task, and the newcomer takes its place.
            floor.limit(floor.limit() + 1);
        }
        if (!hasRoom()) {
            return Reason.QUEUE_FULL;
        }
        floor.accept(task, now);
        return null;
    }

    private boolean hasRoom() {
        return floor.hasFreeSlot() || floor.backlog.size() < floor.tuning.capacity();
    }
}
