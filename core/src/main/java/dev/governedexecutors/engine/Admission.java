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

    /** Under both locks, after a task was accepted: lets the door accept others with much the same deadline of their own. */
    void expectMoreLike(Task task) {
        long deadline = task.route().deadline();
        if (deadline < Timekeeper.NEVER && task.hasDeadline()) {
            long least = deadline - deadline / 4;
            long bound = (long) floor.limit() + floor.pace.predictor.positionsWithin(least);
            floor.door.admitOn(new Door.Terms(
                    least, (int) Math.min(bound, Integer.MAX_VALUE), floor.patrol.dueAt(), floor.pace.staleAt()));
        }
    }

    /** The reasons that no amount of room would change. */
    @Nullable
    Reason refusesAnywhere(Task task, long now) {
        if (floor.lifecycle.state() != State.RUNNING) {
            return Reason.SHUTDOWN;
        }
        return task.deadline <= now ? Reason.DEADLINE : null;
    }

    private @Nullable Reason judge(Task task, long now) {
        Tuning tuning = floor.tuning;
        Route route = task.route();
        Reason anywhere = refusesAnywhere(task, now);
        if (anywhere != null) {
            return anywhere;
        }
        if (tuning.isPaced() || task.hasDeadline()) {
            floor.pace.refresh(now);
        }
        if (tuning.queuesFirst()) {
            grow(route);
        }
        if (floor.hasFreeSlot() && floor.backlog.keys.lengthOf(route) == 0) {
            return null;
        }
        if (route.longLived()) {
            return Reason.QUEUE_FULL;
        }
        if (route.tenant() != null && floor.backlog.queuedBy(route.tenant()) >= tuning.tenantPlaces()) {
            return Reason.TENANT_SHARE;
        }
        if (floor.freePlaces() <= 0) {
            return Reason.QUEUE_FULL;
        }
        if (tuning.maxWait() < Timekeeper.NEVER
                && (position(route) > floor.pace.places() || keyWait(route) > tuning.maxWait())) {
            return Reason.WAIT_TOO_LONG;
        }
        return missesDeadline(task, now) ? Reason.DEADLINE : null;
    }

    /** Queue-first growth. A new slot goes to the oldest task, and the newcomer takes its place. */
    private void grow(Route route) {
        while (!floor.hasFreeSlot()
                && floor.limit() < floor.tuning.maxSize()
                && (floor.freePlaces() <= 0
                        || (route.longLived() && floor.active() + floor.backlog.size() < floor.tuning.maxSize()))) {
            floor.limit(floor.limit() + 1);
        }
    }

    boolean missesDeadline(Task task, long now) {
        return task.hasDeadline() && predictedWait(task.route()) > task.deadline - now;
    }

    long predictedWait(Route route) {
        long position = position(route);
        return Math.max(position == 0 ? 0 : floor.pace.predictor.waitAt(position), keyWait(route));
    }

    /** How many slots must come free for a newcomer to start. */
    private long position(Route route) {
        return floor.hasFreeSlot() ? 0 : floor.backlog.ahead(route, floor.limit()) + 1 + floor.active() - floor.limit();
    }

    /** Tasks of one key run one after another, however many slots there are. */
    long keyWait(Route route) {
        int length = floor.backlog.keys.lengthOf(route);
        if (length == 0) {
            return 0;
        }
        double mean = floor.pace.predictor.mean();
        Task turn = floor.backlog.keys.turnOf(route);
        double age = turn.holder instanceof Worker worker ? (double) (floor.clock.now() - worker.startedAt) : 0;
        // A task that is overdue is taken to need as long again.
        return (long) Math.min(Math.max(mean, age - mean) + (length - 1) * mean, (double) Timekeeper.NEVER);
    }
}
