package dev.governedexecutors.internal.executor;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.Mutex;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.concurrent.Timer;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.internal.logging.LogRateLimiter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Logs the exceptions that no one else would see. A task can fail before its submitter has had time to look at the
 * future, so a failed future is given a moment to be observed.
 */
final class FailureLog {
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int MOST_PENDING = 256;

    private final String pool;
    private final Ticker ticker;
    private final Alarm alarm;
    private final AtomicBoolean reviewQueued = new AtomicBoolean();
    private final Mutex lock = new Mutex();

    @GuardedBy("lock")
    private final ArrayDeque<Failure> pending = new ArrayDeque<>(0);

    @GuardedBy("lock")
    private final LogRateLimiter lines = new LogRateLimiter();

    /** The latest that got no line. It gets one later, unless another does. */
    @GuardedBy("lock")
    private @Nullable Throwable lastSkipped;

    private record Failure(TaskFuture<?> future, Throwable thrown, long at) {}

    private record Line(Throwable thrown, long skipped) {}

    FailureLog(String pool, Timer timer, BoundedExecutor background) {
        this.pool = pool;
        this.ticker = timer;
        this.alarm = timer.newAlarm(() -> reviewSoon(background));
    }

    void thrownFromExecute(Throwable thrown) {
        Log.write(log -> log.error("A task in pool '{}' threw.", pool, thrown));
    }

    /** Call it before the future completes, while its dependents can still be counted. */
    void thrownFromSubmit(TaskFuture<?> future, Throwable thrown) {
        if (!future.isObserved()) {
            long now = ticker.now();
            review(new Failure(future, thrown, now), -1);
        }
    }

    /** For a pool that has terminated, whose process may be about to end. */
    void flush() {
        review(null, Ticker.NEVER);
    }

    private boolean reviewSoon(BoundedExecutor background) {
        Runnable review = () -> {
            reviewQueued.set(false);
            review(null, ticker.now());
        };
        background.executeOnce(reviewQueued, review);
        return true;
    }

    /** Adds a failure, if any, and logs those that are due by that time or have to make way. */
    private void review(@Nullable Failure added, long time) {
        List<Line> due = new ArrayList<>(0);
        long now = ticker.now();
        lock.lock();
        try {
            if (added != null) {
                pending.add(added);
            }
            while (pending.size() > MOST_PENDING
                    || (!pending.isEmpty() && pending.element().at() + GRACE <= time)) {
                judge(pending.remove(), now, due);
            }
            if (lastSkipped != null && lines.summaryDueAt() <= time) {
                due.add(new Line(lastSkipped, lines.takeSkipped() - 1));
                lastSkipped = null;
            }
            long next = Math.min(
                    pending.isEmpty() ? Ticker.NEVER : pending.element().at() + GRACE, lines.summaryDueAt());
            if (added == null || next < alarm.dueAt()) {
                alarm.set(next);
            }
        } finally {
            lock.unlock();
        }
        alarm.flush();
        for (Line line : due) {
            Log.write(log -> log.error(
                    "A task in pool '{}' threw, and nothing waits on its future.{}",
                    pool,
                    LogRateLimiter.suffixFor(line.skipped()),
                    line.thrown()));
        }
    }

    @GuardedBy("lock")
    private void judge(Failure failure, long now, List<Line> due) {
        if (failure.future().isObserved()) {
            return;
        }
        if (failure.future().ticket().schedule() != null) {
            // Each is a job of its own, whose future is seldom kept.
            due.add(new Line(failure.thrown(), 0));
        } else if (lines.allows(now)) {
            due.add(new Line(failure.thrown(), lines.takeSkipped()));
            lastSkipped = null;
        } else {
            lastSkipped = failure.thrown();
        }
    }
}
