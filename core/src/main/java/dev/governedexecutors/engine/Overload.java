package dev.governedexecutors.engine;

/**
 * Tells a burst from a standing overload. Plain arithmetic, in nanoseconds.
 *
 * <p>Each refusal adds one to a debt, and idle slots pay it off with the tasks they could have run. While there is debt,
 * the pool is overloaded. A queue helps with a burst, but once refusals have gone on for many times what the queue takes
 * to drain, it only adds delay.
 */
final class Overload {
    private static final int DRAINS_UNTIL_STANDING = 9;

    private double debt;
    private long since;
    private boolean persistent;
    private boolean standing;

    /**
     * @param mostDebt what a pause must be worth, in tasks, to end the overload
     * @param drain how long a full queue takes to empty
     */
    void refused(long now, int mostDebt, long drain) {
        if (debt == 0) {
            since = now;
        }
        debt = Math.min(debt + 1, mostDebt);
        persistent |= now - since >= drain;
        standing |= (now - since) / DRAINS_UNTIL_STANDING >= drain;
    }

    void idled(double tasks) {
        debt = Math.max(0, debt - tasks);
        if (debt == 0) {
            persistent = false;
            standing = false;
        }
    }

    /** Whether refusals have outlasted a whole queue, so that they are more than the tail of one burst. */
    boolean isPersistent() {
        return persistent;
    }

    boolean isStanding() {
        return standing;
    }

    /** A queue just long enough to keep that many slots busy. */
    static int shortQueue(int limit) {
        return 16 + limit / 4;
    }
}
