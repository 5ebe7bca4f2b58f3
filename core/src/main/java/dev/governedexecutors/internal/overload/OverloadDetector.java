package dev.governedexecutors.internal.overload;

/**
 * Tells a burst from a standing overload. Plain arithmetic, in nanoseconds.
 *
 * <p>Each refusal adds one to a debt, and idle slots pay it off with the tasks they could have run. While there is debt,
 * the pool is overloaded. A queue helps with a burst, but once refusals have gone on for many times what the queue takes
 * to drain, it only adds delay, and is cut short. Slots that go idle after that show that a longer queue would have had
 * work for them. The short queue then grows by twice the work that was missed, and if the debt is paid off and refusals
 * soon return, the next overload must last longer to count.
 */
public final class OverloadDetector {
    private static final int LEAST_PATIENCE = 7;
    private static final int MOST_PATIENCE = 450;

    /** After this many drains with no refusal, the waves are over. */
    private static final int CALM = 20;

    /** The places that each refusal takes back from a short queue that has grown. */
    private static final double SHRINK = 0.01;

    private int patience = LEAST_PATIENCE;
    private double debt;
    private double addedPlaces;
    private long since;
    private long lastRefusal;
    private boolean standing;

    /**
     * A task was turned away.
     *
     * @param drain how long the queue takes to start its tasks, when it is not cut short
     */
    public void refused(long now, int limit, long drain) {
        if (debt == 0) {
            since = now;
            addedPlaces = 0;
            patience = (now - lastRefusal) / CALM > drain ? LEAST_PATIENCE : patience;
        }
        lastRefusal = now;
        addedPlaces = Math.max(0, addedPlaces - SHRINK);
        standing |= (now - since) / patience >= drain;
        debt = Math.min(debt + 1, 2.0 * limit + 16);
    }

    public void idled(double tasks) {
        addedPlaces += standing ? 2 * Math.min(tasks, debt) : 0;
        debt = Math.max(0, debt - tasks);
        if (debt == 0) {
            patience = standing ? Math.min(3 * patience, MOST_PATIENCE) : patience;
            standing = false;
        }
    }

    public boolean isOverloaded() {
        return debt > 0;
    }

    public boolean isStanding() {
        return standing;
    }

    /**
     * A queue just long enough to keep that many slots busy.
     *
     * @param spread the longest recent run time, in means. Where it is high, many tasks in a row can be short
     */
    public int shortQueue(int limit, double spread) {
        return (int) (16 + limit / 4.0 + 2 * Math.max(0, spread - 1) + addedPlaces);
    }
}
