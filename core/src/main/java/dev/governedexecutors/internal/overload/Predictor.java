package dev.governedexecutors.internal.overload;

import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Ticker;

/**
 * Predicts how long a task would wait, from recent run times and the ages of the tasks that are running. Plain
 * arithmetic, in nanoseconds. The wait at a position in the queue is {@code stall + position * gap}.
 *
 * <p>Finished tasks give the mean. Running ones correct it in three ways, since tasks that never finish would otherwise
 * never count: a slot counts for less the longer its task is overdue; many late tasks at once raise the mean itself;
 * and if every slot is overdue, the queue is taken to stand still for as long again.
 */
public final class Predictor extends Padded {
    /** The longest wait that is predicted. */
    private static final long FOR_EVER = Ticker.NEVER;

    private static final int LEAST_BATCH = 16;
    private static final int WINDOW = 256;

    /** A batch this far from the window is a change and not noise. Slowing down is the dangerous direction. */
    private static final double SLOWER = 3;

    private static final double FASTER = 9;

    /** One task that hung for an hour says little about the next, so it counts as at most this many means. */
    private static final double OUTLIER = 64;

    private double windowSum;
    private double windowCount;
    private double batchSum;
    private double batchMax;
    private int batchCount;
    private int batchSize = LEAST_BATCH;
    private double cap = Double.MAX_VALUE;
    private long horizon;

    /** Wraps round, so only differences mean anything. */
    private long finishedTime;

    // Of the last forecast.
    private double mean;
    private double gap;
    private double stall;
    private long busyTime;
    private int stuck;
    private int standingStill;

    /** The horizon is the longest wait that matters. */
    public Predictor(long horizon) {
        this.horizon = horizon;
    }

    public void horizon(long nanos) {
        horizon = nanos;
    }

    public void record(long run, int limit) {
        finishedTime += run;
        double time = (double) run;
        if (time > cap) {
            cap = Math.max(OUTLIER * finishedMean(), (double) horizon);
            time = Math.min(time, cap);
        }
        batchSum += time;
        batchMax = Math.max(batchMax, time);
        if (++batchCount >= batchSize) {
            fold(limit);
        }
    }

    private void fold(int limit) {
        double batch = batchSum / batchCount;
        double window = windowCount == 0 ? batch : windowSum / windowCount;
        boolean changed = usualSum() / batchCount > SLOWER * window || batch * FASTER < window;
        windowCount = changed ? 0 : Math.min(windowCount, Math.max(WINDOW - batchCount, 3 * batchCount));
        windowSum = window * windowCount + batchSum;
        windowCount += batchCount;
        batchSum = 0;
        batchMax = 0;
        batchCount = 0;
        batchSize = Math.max(LEAST_BATCH, limit);
        cap = Math.max(OUTLIER * finishedMean(), (double) horizon);
    }

    /** The batch without its longest task, which alone is no sign of a change. */
    private double usualSum() {
        return windowCount == 0 ? batchSum : batchSum - Math.max(0, batchMax - finishedMean());
    }

    public boolean isCold() {
        return windowCount == 0 && batchCount == 0;
    }

    private double finishedMean() {
        return isCold() ? 0 : (windowSum + batchSum) / (windowCount + batchCount);
    }

    /** Makes a new forecast from the ages of the first {@code running} entries. */
    public void forecast(long[] ages, int running, int limit) {
        mean = Math.max(1, meanWith(ages, running));
        double patience = Math.max(16 * mean, horizon / 2.0);
        double lost = 0;
        double youngest = Double.MAX_VALUE;
        long total = 0;
        stuck = 0;
        for (int i = 0; i < running; i++) {
            double age = (double) ages[i];
            double overdue = Math.max(0, age - mean) / patience;
            lost += 1 - 1 / (1 + overdue * overdue);
            stuck += overdue > 4 ? 1 : 0;
            youngest = Math.min(youngest, age);
            total += ages[i];
        }
        busyTime = finishedTime + total;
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

    /** The mean run time, taking each running task as if it ended now. Those past the horizon count as lost slots. */
    private double meanWith(long[] ages, int running) {
        double finished = finishedMean();
        int unseen = windowCount == 0 ? 0 : batchSize - batchCount;
        double sum = usualSum() + unseen * finished;
        int count = batchCount + unseen;
        for (int i = 0; i < running; i++) {
            if (isCold() || ages[i] < horizon) {
                sum += (double) ages[i];
                count++;
            }
        }
        double recent = count == 0 ? 0 : sum / count;
        return recent > (windowCount == 0 ? 1 : SLOWER) * finished ? recent : finished;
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

    /** All the time that tasks have run, finished or not. Wraps round. */
    public long busyTime() {
        return busyTime;
    }

    /** Running tasks so overdue that their slots are as good as gone. */
    public int stuck() {
        return stuck;
    }

    /** The running tasks, if every one of them is well overdue; else 0. */
    public int standingStill() {
        return standingStill;
    }
}
