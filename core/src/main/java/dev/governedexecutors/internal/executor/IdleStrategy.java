package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Spin;
import dev.governedexecutors.internal.concurrent.Ticker;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** How one worker waits for work: it looks again while that pays, and then parks. */
final class IdleStrategy extends Padded {
    /** After a few tasks in a row more are likely, and looking again costs far less than parking and being woken. */
    private static final int LEAST_STREAK = 4;

    /** Nanoseconds between looks: enough for a producer to get some cache lines ahead. */
    private static final int LOOK = 2_000;

    // Each task earns about its own cost in time to look, so under a trickle a worker parks at once.
    private static final int CREDIT_A_TASK = 200;
    private static final int MOST_CREDIT = 50_000;

    /** A shorter wait is timed from the start, since a reminder could come too late. */
    private static final long LEAST_UNTIMED = TimeUnit.SECONDS.toNanos(1);

    /** The wake-up itself, since a lock or a task can swallow the permit of {@code unpark}. */
    private volatile boolean woken;

    /** Parked with no time limit, which spares the kernel a timer, until the housekeeper reminds it to set one. */
    private volatile boolean untimed;

    // The worker's own.
    private int streak;
    private int credit;
    private long stayUntil;

    void ranTask() {
        streak = Math.min(streak + 1, LEAST_STREAK);
        credit = Math.min(credit + CREDIT_A_TASK, MOST_CREDIT);
    }

    private boolean looksAgain() {
        return streak >= LEAST_STREAK && credit > 0;
    }

    /** Under the limiter's lock, when the worker has found no task. Returns whether it will look again unasked. */
    boolean prepare(long now, long until) {
        woken = false;
        stayUntil = until;
        untimed = streak > 0 && until < Ticker.NEVER && until - now > LEAST_UNTIMED;
        return looksAgain();
    }

    boolean needsReminder() {
        return untimed;
    }

    /** Returns true when there may be work, and false when the worker has stayed long enough. */
    boolean await(long since, Ticker ticker) {
        if (looksAgain()) {
            credit -= LOOK;
            Spin.forNanos(LOOK);
            return true;
        }
        streak = 0;
        credit = 0;
        for (long now = since; now < stayUntil; now = ticker.now()) {
            Thread.interrupted();
            if (!woken && (untimed || stayUntil >= Ticker.NEVER)) {
                LockSupport.park(this);
            } else if (!woken) {
                LockSupport.parkNanos(this, stayUntil - ticker.now());
            }
            if (woken) {
                return true;
            }
        }
        return woken;
    }

    void wake(Thread worker) {
        woken = true;
        LockSupport.unpark(worker);
    }

    void remind(Thread worker) {
        untimed = false;
        LockSupport.unpark(worker);
    }
}
