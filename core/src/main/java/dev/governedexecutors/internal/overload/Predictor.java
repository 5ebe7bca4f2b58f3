package dev.governedexecutors.internal.overload;

import dev.governedexecutors.internal.concurrent.Ticker;

/**
 * Predicts how long a task would wait, from recent run times and the ages of the tasks that are running. Plain
 * arithmetic, in nanoseconds. The wait at a position in the queue is {@code stall + position * gap}.
 *
 * <p>Finished tasks give the mean. Running ones correct it in three ways, since tasks that never finish would otherwise
 * never count: a slot counts for less the longer its task is overdue; many late tasks at once raise the mean itself;
 * and if every slot is overdue, the queue is taken to stand still for as long again.
 */
public final class Predictor {
    /** The longest wait that is predicted. */
    private static final long FOR_EVER = Ticker.NEVER;

    private final RunTimeAverage average;

    /** A task that has counted as stuck stays so, however slow the others become. */
    private long stuckIfStartedBy = Long.MIN_VALUE;

    // Of the last forecast.
    private double mean;
    private double gap;
    private double stall;
    private int stuck;
    private int standingStill;

    public Predictor(RunTimeAverage average) {
        this.average = average;
    }

    /** Whether no task has ended yet. */
    public boolean isCold() {
        return average.isCold();
    }

    /** Makes a new forecast from the ages of the first {@code running} entries. */
    public void forecast(long[] ages, int running, int limit, long now) {
        long horizon = average.horizon();
        mean = Math.max(1, average.meanWith(ages, running, now));
        double patience = Math.max(16 * mean, horizon / 2.0);
        double lost = 0;
        double youngest = Double.MAX_VALUE;
        long total = 0;
        stuck = 0;
        for (int i = 0; i < running; i++) {
            double age = (double) ages[i];
            double overdue = Math.max(0, age - mean) / patience;
            lost += 1 - 1 / (1 + overdue * overdue);
            if (overdue > 4 && age > 4.0 * (double) average.longest()) {
                stuckIfStartedBy = Math.max(stuckIfStartedBy, now - ages[i]);
            }
            stuck += now - ages[i] <= stuckIfStartedBy ? 1 : 0;
            youngest = Math.min(youngest, age);
            total += ages[i];
        }
        standingStill = youngest > Math.max(2 * mean, (double) horizon) ? running : 0;
        if (limit <= 0) {
            // Every slot is gone for good.
            stall = FOR_EVER / 2.0;
            gap = mean;
            return;
        }
        stall = running >= limit ? Math.max(0, youngest - mean) : 0;
        double meanAge = running == 0 ? 0 : (double) total / running;
        gap = Math.min(mean / Math.max(limit - lost, 1e-9), Math.max(mean, meanAge) / limit);
    }

    /** The wait of a task that needs this many slots to come free first. */
    public long waitAt(long position) {
        return (long) Math.min(stall + (double) position * gap, (double) FOR_EVER);
    }

    /** The last position whose wait is within that time. */
    public int positionsWithin(long nanos) {
        return (int) Math.max(0, Math.min((nanos - stall) / gap, Integer.MAX_VALUE / 2.0));
    }

    public double mean() {
        return mean;
    }

    /** The longest recent run time, in means. */
    public double spread() {
        return (double) average.longest() / mean;
    }

    /** Running tasks so much older than any that have ended that their slots are as good as gone. */
    public int stuck() {
        return stuck;
    }

    /** The running tasks, if every one of them is well overdue; else 0. */
    public int standingStill() {
        return standingStill;
    }
}
