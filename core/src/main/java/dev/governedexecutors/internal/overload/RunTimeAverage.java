package dev.governedexecutors.internal.overload;

import dev.governedexecutors.internal.concurrent.Padded;

/**
 * The mean run time of the last few hundred tasks, in nanoseconds. A mean that is too long refuses work that would have
 * been in time, so it is quick to give one up:
 *
 * <ul>
 *   <li>A streak of short tasks that chance does not explain replaces it.
 *   <li>An idle pool has no evidence that a slowdown goes on, so it goes by the shortest mean that it has known. If that
 *       lets in tasks which then wait far too long, the slower mean becomes the usual one.
 * </ul>
 */
public final class RunTimeAverage extends Padded {
    private static final int LEAST_BATCH = 16;
    private static final int WINDOW = 256;

    /** A mean this many times another is a change and not noise. */
    private static final double SLOWER = 3;

    /** A task is short if it takes under this share of the mean. */
    private static final double SHORT = 0.25;

    private static final double LEAST_SHORT_SHARE = 0.09;
    private static final double UNLIKELY = 0.001;

    /** One task that hung for an hour says little about the next, so it counts as at most this many means. */
    private static final double OUTLIER = 64;

    private long horizon;
    private long cap = Long.MAX_VALUE;

    private long total;

    /** The longest recent run time. It fades with each batch. */
    private long longest;

    // Tasks are summed in a batch, and whole batches in the window.
    private long batchSum;
    private long batchMax;
    private int batchCount;
    private int batchSize = LEAST_BATCH;
    private int shortInBatch;
    private double windowSum;
    private double windowCount;

    private long shortBelow;
    private double shortShare;
    private int streak;
    private long streakSum;
    private double streakChance;

    /** The shortest mean of a window, or 0 if there has been none. */
    private double usual;

    /** Whether every task since the pool was last idle has been short. */
    private boolean inDoubt;

    /** The last time that a forecast went by the usual mean in place of the present one. */
    private long doubtedAt = -1;

    /** The horizon is the longest wait that matters. */
    public RunTimeAverage(long horizon) {
        this.horizon = horizon;
    }

    public void setHorizon(long nanos) {
        horizon = nanos;
    }

    long horizon() {
        return horizon;
    }

    /** A task has ended, and the pool is idle if it holds no other. */
    public void record(long run, int limit, boolean idle) {
        total += run;
        longest = Math.max(longest, run);
        if (run > cap) {
            cap = capOfMean();
        }
        long time = Math.min(run, cap);
        batchSum += time;
        batchMax = Math.max(batchMax, time);
        batchCount++;
        shortInBatch += time / 2 < shortBelow ? 1 : 0;
        if (time < shortBelow) {
            extendStreak(time);
            inDoubt |= idle;
        } else {
            streak = 0;
            inDoubt = idle;
        }
        if (batchCount >= batchSize) {
            fold(limit);
        } else if (windowCount == 0) {
            shortBelow = (long) (SHORT * mean());
        }
    }

    /** Checks a task's real wait against the forecast that let it in. */
    public void checkWait(long acceptedAt, long startedAt) {
        if ((startedAt - acceptedAt) / 2 > horizon && doubtedAt >= 0 && acceptedAt <= doubtedAt + horizon) {
            usual = mean();
        }
    }

    private void extendStreak(long time) {
        streakSum = (streak == 0 ? 0 : streakSum) + time;
        streakChance = (streak == 0 ? 1 : streakChance) * Math.max(LEAST_SHORT_SHARE, shortShare);
        streak++;
        if (streakChance < UNLIKELY) {
            windowSum = 0;
            windowCount = 0;
            batchSum = streakSum;
            batchMax = 0;
            batchCount = streak;
            streak = 0;
        }
    }

    private void fold(int limit) {
        double window = windowCount == 0 ? 0 : windowSum / windowCount;
        boolean slower = sumWithoutLongest() / batchCount > SLOWER * window;
        windowCount = slower ? 0 : Math.min(windowCount, Math.max(WINDOW - batchCount, 3 * batchCount));
        windowSum = window * windowCount + (double) batchSum;
        windowCount += batchCount;
        shortShare += (Math.min(1, (double) shortInBatch / batchCount) - shortShare) / 4;
        longest -= longest / 8;
        batchSum = 0;
        batchMax = 0;
        batchCount = 0;
        shortInBatch = 0;
        batchSize = Math.max(LEAST_BATCH, limit);
        double mean = mean();
        usual = usual == 0 ? mean : Math.min(usual, mean);
        shortBelow = (long) (SHORT * mean);
        cap = capOfMean();
    }

    private long capOfMean() {
        return Math.max((long) (OUTLIER * mean()), horizon);
    }

    /** One long task alone is no sign of a change. */
    private double sumWithoutLongest() {
        return (double) batchSum - (windowCount == 0 ? 0 : Math.max(0, (double) batchMax - mean()));
    }

    /** Of all run times. It wraps round, so only differences mean anything. */
    public long total() {
        return total;
    }

    long longest() {
        return longest;
    }

    boolean isCold() {
        return windowCount == 0 && batchCount == 0;
    }

    private double mean() {
        return isCold() ? 0 : (windowSum + (double) batchSum) / (windowCount + batchCount);
    }

    /** The mean to forecast by. It takes the first {@code running} tasks as if they ended now, at those ages. */
    double meanWith(long[] ages, int running, long now) {
        double finished = mean();
        boolean doubted = inDoubt && finished > SLOWER * usual;
        if (doubted) {
            doubtedAt = now;
            finished = usual;
        }
        boolean guessing = doubted || windowCount == 0;
        int unseen = guessing ? 0 : batchSize - batchCount;
        double sum = doubted ? 0 : sumWithoutLongest() + unseen * finished;
        int count = doubted ? 0 : batchCount + unseen;
        for (int i = 0; i < running; i++) {
            // Those past the horizon count as lost slots instead, if anything else is known.
            if (finished == 0 || ages[i] < horizon) {
                sum += (double) ages[i];
                count++;
            }
        }
        double recent = count == 0 ? 0 : sum / count;
        return recent > (guessing ? 1 : SLOWER) * finished ? recent : finished;
    }
}
