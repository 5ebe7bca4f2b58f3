package dev.governedexecutors.internal.concurrent;

/**
 * A time at which the {@link Timer} runs an action. Setting it is one store, which is safe under a lock. The timer learns
 * of the new time at {@link #flush}, which comes after that lock.
 */
public abstract class Alarm {
    private volatile long dueAt = Ticker.NEVER;
    private volatile boolean changed;

    public final long dueAt() {
        return dueAt;
    }

    /** {@link Ticker#NEVER} turns it off. */
    public final void set(long time) {
        dueAt = Math.min(time, Ticker.NEVER);
        changed = true;
    }

    /** Brings it forward to that time, unless it is due sooner. Callers must share a lock. */
    public final void setBy(long time) {
        if (time < dueAt) {
            set(time);
        }
    }

    /** Never throws. If the timer's thread cannot start, the next call tries again. */
    public final void flush() {
        if (changed) {
            changed = false;
            try {
                reschedule();
            } catch (Throwable noThread) {
                changed = true;
            }
        }
    }

    /** Has the timer read {@link #dueAt} again. */
    protected abstract void reschedule();
}
