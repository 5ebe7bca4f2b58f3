package dev.governedexecutors.internal.overload;

/**
 * Tells a burst from a standing overload. Plain arithmetic, in nanoseconds.
 *
 * <p>Each refusal adds one to a debt, and idle slots pay it off with the tasks they could have run. While there is debt,
 * the pool is overloaded. A queue helps with a burst, but once refusals have gone on for many times what the queue takes
 * to drain, it only adds delay. If slots then go idle and refusals soon return, the load comes in waves, and a long queue
 * would have bridged the gap: so the next overload must last longer to count.
 */
public final class OverloadDetector {
    private static final int LEAST_PATIENCE = 7;
    private static final int MOST_PATIENCE = 450;

    /** After this many drains with no refusal, the waves are over. */
    private static final int CALM = 20;

    private int patience = LEAST_PATIENCE;
    private double debt;
    private long since;
    private long lastRefusal;
    private boolean persistent;
    private boolean standing;

    /**
     * A task was turned away.
     *
     * @param places how many tasks the queue may hold when it is not cut short
     * @param drain how long they take to start
     */
    public void refused(long now, int places, int limit, long drain) {
        if (debt == 0) {
            since = now;
            patience = (now - lastRefusal) / CALM > drain ? LEAST_PATIENCE : patience;
        }
        lastRefusal = now;
        persistent |= now - since >= drain;
        standing |= (now - since) / patience >= drain;
        debt = Math.min(debt + 1, Math.max(standing ? 0 : places, 2 * limit + 16));
    }

    public void idled(double tasks) {
        debt = Math.max(0, debt - tasks);
        if (debt == 0) {
            patience = standing ? Math.min(3 * patience, MOST_PATIENCE) : patience;
            persistent = false;
            standing = false;
        }
    }

    /** Whether refusals have outlasted a whole queue, so that they are more than the tail of one burst. */
    public boolean isPersistent() {
        return persistent;
    }

    public boolean isStanding() {
        return standing;
    }

    /** A queue just long enough to keep that many slots busy. */
    public static int shortQueue(int limit) {
        return 16 + limit / 4;
    }
}
