package dev.governedexecutors.engine;

import dev.governedexecutors.engine.sync.Mutex;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Logs the exceptions that no one else would see. A task can fail before its submitter has had time to look at the
 * future, so a failed future is given a moment to be heard.
 */
final class FailureLog {
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int MOST_PENDING = 256;

    private final String pool;
    private final Timekeeper clock;

    // Not a monitor, which would pin a virtual thread that sets the alarm.
    private final Mutex lock = new Mutex();

    private final ArrayDeque<Pending> pending = new ArrayDeque<>(0);
    private final LogLimit lines = new LogLimit();
    private boolean reviewDue;

    private record Pending(TaskFuture<?> future, Throwable thrown, long at) {}

    FailureLog(String pool, Timekeeper clock) {
        this.pool = pool;
        this.clock = clock;
    }

    void thrownFromExecute(Throwable thrown) {
        Guard.run(() -> Guard.LOG.error("A task in pool '{}' threw.", pool, thrown));
    }

    /** Call it before the future completes, while its dependents can still be counted. */
    void thrownFromSubmit(TaskFuture<?> future, Throwable thrown) {
        if (future.isHeard()) {
            return;
        }
        Runnable line = null;
        long now = clock.now();
        lock.lock();
        try {
            pending.add(new Pending(future, thrown, now));
            if (pending.size() > MOST_PENDING) {
                line = judge(pending.remove(), now);
            }
            scheduleReview();
        } finally {
            lock.release();
        }
        if (line != null) {
            Guard.run(line);
        }
    }

    /** For a pool that has terminated, whose process may be about to end. */
    void flush() {
        review(Timekeeper.NEVER);
    }

    private void scheduleReview() {
        if (!reviewDue && !pending.isEmpty()) {
            clock.at(pending.element().at() + GRACE, () -> clock.handOff(() -> review(clock.now() - GRACE)));
            reviewDue = true;
        }
    }

    private void review(long failedBy) {
        List<Runnable> due = new ArrayList<>();
        lock.lock();
        try {
            while (!pending.isEmpty() && pending.element().at() <= failedBy) {
                Runnable line = judge(pending.remove(), clock.now());
                if (line != null) {
                    due.add(line);
                }
            }
            reviewDue = false;
            scheduleReview();
        } finally {
            lock.release();
        }
        Chores.runAll(due);
    }

    private @Nullable Runnable judge(Pending failure, long now) {
        if (failure.future().isHeard() || !lines.allows(now)) {
            return null;
        }
        String skipped = lines.takeSkipped();
        return () -> Guard.LOG.error(
                "A task in pool '{}' threw, and nothing waits on its future.{}", pool, skipped, failure.thrown());
    }
}
