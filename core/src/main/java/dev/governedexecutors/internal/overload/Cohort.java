package dev.governedexecutors.internal.overload;

/**
 * Tasks that started one after another at one limit. Judging by who started, and waiting for the slow ones, gives a fair
 * sample of run times; the first tasks to <em>end</em> after a change are the short ones.
 */
public final class Cohort {
    /** One that has run this many means is not waited for. */
    private static final double PATIENCE = 16;

    final Trial runs;

    private final int leastSize;
    private int size;
    private long lastStart;

    Cohort(int limit, int leastSize) {
        this.runs = new Trial(limit);
        this.leastSize = leastSize;
    }

    void enrol(long now) {
        size++;
        lastStart = now;
    }

    /** One of its tasks has ended. */
    public void ended(long run) {
        runs.add(run);
    }

    /** One of its tasks has ended in a way that says nothing about the limit. */
    public void withdraw() {
        size--;
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean isLargeEnough() {
        return size >= leastSize;
    }

    /** In a collapse the slowest take too long to wait for: beyond the horizon, the faster ones must do. */
    boolean hasEnded(long now, double mean, long horizon) {
        double waited = (double) (now - lastStart);
        return runs.count() >= 0.99 * size
                || (runs.count() >= 0.5 * size && waited > 2.0 * horizon)
                || (runs.count() > 0 && waited > PATIENCE * mean);
    }
}
