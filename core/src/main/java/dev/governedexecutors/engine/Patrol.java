package dev.governedexecutors.engine;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool's one alarm on the shared timer. It is set while the pool holds tasks, and lapses when it is idle. Guarded by
 * the floor's lock.
 */
final class Patrol {
    static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(250);

    private final Floor floor;
    private long dueAt = Timekeeper.NEVER;
    private @Nullable Runnable cancel;

    Patrol(Floor floor) {
        this.floor = floor;
    }

    /** Sees that a round is coming. */
    void watch(long now) {
        if (dueAt == Timekeeper.NEVER) {
            comeBy(now + PERIOD);
        }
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
            floor.crew.review(now - PERIOD);
            if (!floor.lifecycle.isIdle()) {
                watch(now);
            }
        } finally {
            floor.unlockAsTimer();
        }
    }
}
