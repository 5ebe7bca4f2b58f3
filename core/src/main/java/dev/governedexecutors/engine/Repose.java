package dev.governedexecutors.engine;

import dev.governedexecutors.engine.sync.BackOff;
import java.util.concurrent.locks.LockSupport;

/** How one worker waits for work: it looks again while that pays, and then parks. */
final class Repose {
    /** After a few tasks in a row more are likely, and looking again costs far less than parking and being woken. */
    private static final int LEAST_STREAK = 4;

    /** Nanoseconds between looks: enough for a producer to get some cache lines ahead. */
    private static final int LOOK = 2_000;

    // Each task earns about its own cost in time to look, so under a trickle a worker parks at once.
    private static final int CREDIT_A_TASK = 200;
    private static final int MOST_CREDIT = 50_000;

    /** The wake-up itself, since a lock or a task can swallow the permit of {@code unpark}. */
    private volatile boolean woken;

    /** Parked with no time limit, which spares the kernel a timer, until the patrol says that it is time to set one. */
    private volatile boolean dozing;

    // The worker's own.
    private int streak;
    private int credit;
    private long stayUntil;

    void ranTask() {
        streak = Math.min(streak + 1, LEAST_STREAK);
        credit = Math.min(credit + CREDIT_A_TASK, MOST_CREDIT);
    }

    boolean hasJustWorked() {
        return streak > 0;
    }

    boolean looksAgain() {
        return streak >= LEAST_STREAK && credit > 0;
    }

    /** Under the floor's lock, when the worker has found no task. Returns whether the patrol must {@link #endDoze}. */
    boolean begin(long now, long until) {
        woken = false;
        stayUntil = until;
        boolean dozes = hasJustWorked() && until < Timekeeper.NEVER && until - now > 4 * Patrol.PERIOD;
        dozing = dozes;
        return dozes;
    }

    /** Returns true when there may be work, and false when the worker has stayed long enough. */
    boolean await(long since, Timekeeper clock) {
        if (looksAgain()) {
            credit -= LOOK;
            BackOff.forNanos(LOOK);
            return true;
        }
        streak = 0;
        credit = 0;
        for (long now = since; now < stayUntil; now = clock.now()) {
            Thread.interrupted();
            if (!woken && (dozing || stayUntil >= Timekeeper.NEVER)) {
                LockSupport.park(this);
            } else if (!woken) {
                LockSupport.parkNanos(this, stayUntil - clock.now());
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

    /** Under the floor's lock. */
    void endDoze(Thread worker) {
        if (dozing) {
            dozing = false;
            LockSupport.unpark(worker);
        }
    }
}
