package dev.governedexecutors.engine;

import dev.governedexecutors.Refusal.Reason;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one alarm on the shared timer. Each round expires and times out what is due. The alarm is set while the
 * pool holds tasks, and lapses when it is idle, so timing a task allocates nothing. Guarded by
 * the floor's lock.
 */
final class Patrol {
    static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(250);

    private final Floor floor;
    private long dueAt = Timekeeper.NEVER;
    private @Nullable Runnable cancel;
    private long nextVisit;
    private boolean dozers;

    Patrol(Floor floor) {
        this.floor = floor;
    }

    long dueAt() {
        return dueAt;
    }

    /** Sees that a round is coming. */
    void watch(long now) {
        comeBy(now + Math.min(PERIOD, floor.tuning.deadline()));
    }

    /** A worker counts on a round to end its doze. */
    void noteDozer(long now) {
        dozers = true;
        watch(now);
    }

    /** A task in the inbox is seen only at the next round, which {@link #watch} puts no later than its deadline. */
    boolean wouldMissDeadlines() {
        return dueAt == Timekeeper.NEVER && floor.tuning.deadline() < Timekeeper.NEVER;
    }

    /** Sees that a round comes no later than this. */
    void comeBy(long time) {
        if (time < dueAt) {
            stop();
            try {
                cancel = floor.clock.at(time, () -> round(time));
                dueAt = time;
            } catch (OutOfMemoryError noThread) {
                // The timer's own thread could not start. The next task to begin tries again.
            }
        }
    }

    void stop() {
        if (cancel != null) {
            cancel.run();
            cancel = null;
        }
        dueAt = Timekeeper.NEVER;
    }

    private void round(long time) {
        floor.lockAll();
        try {
            if (time != dueAt) {
                return;
            }
            cancel = null;
            dueAt = Timekeeper.NEVER;
            long now = floor.clock.now();
            visitWorkers(now);
            floor.crew.review(now - PERIOD);
            floor.pace.keepUp(now);
            long next = Math.min(expire(now), timeOut(now));
            comeBy(Math.min(floor.agenda.submitDue(now), floor.sampler.visit(now)));
            if (floor.held() > 0 || floor.telling > 0 || dozers) {
                watch(now);
                comeBy(next);
            }
        } finally {
            floor.unlockAsTimer();
        }
    }

    /** Ends dozes, and takes back tasks left in hand. At most once a period, since rounds can be far more frequent. */
    private void visitWorkers(long now) {
        if (now < nextVisit) {
            return;
        }
        nextVisit = now + PERIOD;
        dozers = false;
        for (Worker worker : floor.crew.workers()) {
            if (worker.post == Worker.Post.IDLE) {
                worker.endDoze();
            } else if (worker.freeSince <= now - PERIOD) {
                floor.takeBack(worker);
            }
        }
    }

    /** Returns when the next task expires. */
    private long expire(long now) {
        Losses.Loss loss = null;
        for (Task task; (task = floor.backlog.deadlines.earliest()) != null; ) {
            if (task.deadline > now) {
                return task.deadline;
            }
            loss = loss != null ? loss : floor.losses.loss(Reason.EXPIRED, now);
            floor.losses.drop(task, loss, now);
        }
        return Timekeeper.NEVER;
    }

    /** Returns when the next task times out. */
    private long timeOut(long now) {
        long timeout = floor.tuning.runTimeout();
        long next = Timekeeper.NEVER;
        if (timeout >= Timekeeper.NEVER) {
            return next;
        }
        Losses.Loss loss = floor.losses.loss(Reason.TIMED_OUT, now);
        for (Worker worker : floor.crew.workers()) {
            Task task = worker.task;
            if (task == null || task.timedOut || task.route().longLived()) {
                continue;
            }
            if (worker.startedAt + timeout > now) {
                next = Math.min(next, worker.startedAt + timeout);
            } else if (!floor.takeBack(worker)) {
                floor.losses.timeOut(task, loss, now);
            }
        }
        // A round looks at every worker, so a large crew has its timeouts in batches.
        return Math.max(next, now + 200L * floor.crew.size());
    }
}
