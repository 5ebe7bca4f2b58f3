package dev.governedexecutors.internal.overload;

import java.util.Arrays;

/**
 * Knows which tasks are too short to have used the dependency, such as cache hits. They take almost none of the slots' time, and
 * would hide the run times of the others, so they are left out of every measurement.
 */
final class TrivialTasks {
    /** A task is trivial if the mean of the others is this many times longer. */
    private static final int MEAN_OVER_CUTOFF = 100;

    /** The mean is taken over blocks of this many successes, or more if that many would have too few others among them. */
    private static final int BLOCK = 64;

    private static final int LEAST_OTHERS = 12;

    /** A block that is this many times longer than it should be shows that every task has become far shorter. */
    private static final int PATIENCE = 12;

    /** Trivial tasks become common above the first share, and rare again below the second. */
    private static final double COMMON = 0.25;

    private static final double RARE = 0.05;

    /** The cutoff falls at once but rises slowly, so that healthy tasks do not look trivial after a collapse. */
    private static final double MOST_RISE = 1.15;

    private static final double MOST_SHARE = 0.99;

    private double cutoff;
    private double share;
    private boolean common;

    // Of the present block of successes.
    private double sum;
    private int count;
    private int others;
    private long failures;

    /** Returns whether trivial tasks have become common or rare, so that earlier measurements were of other tasks. */
    boolean record(long run, boolean succeeded) {
        if (!succeeded) {
            failures++;
            return false;
        }
        sum += (double) run;
        count++;
        others += includes(run) ? 0 : 1;
        boolean typical = others >= LEAST_OTHERS;
        if (count < (typical ? BLOCK : PATIENCE * tasksFor(LEAST_OTHERS))) {
            return false;
        }
        // In an outage only the trivial tasks succeed, and failures take the place of the others.
        boolean outage = !typical && common && (double) failures > count * shareOfOthers() / 8;
        if (!outage) {
            double wanted = sum / (typical ? others : count) / MEAN_OVER_CUTOFF;
            double seen = Math.min(MOST_SHARE, 1 - (double) others / count);
            share = !typical ? 0 : share + (seen - share) / (common ? 8 : 2);
            cutoff = cutoff == 0 ? wanted : Math.min(wanted, cutoff * MOST_RISE);
        }
        sum = 0;
        count = 0;
        others = 0;
        failures = 0;
        boolean wasCommon = common;
        common = share > (common ? RARE : COMMON);
        return common != wasCommon;
    }

    boolean includes(long run) {
        return (double) run < cutoff;
    }

    /** A recent mean run time of the other tasks, which is slow to follow a collapse; 0 until some tasks have ended. */
    double usualRun() {
        return cutoff * MEAN_OVER_CUTOFF;
    }

    /** Those of some run times that are not trivial. */
    double[] withoutTrivial(double[] times) {
        // If few were trivial so far, the cutoff may be from a collapse, and would leave only the longest.
        boolean doubtful = !common && Arrays.stream(times).anyMatch(time -> time >= cutoff);
        double least =
                doubtful ? Math.min(cutoff, Arrays.stream(times).average().orElse(0) / MEAN_OVER_CUTOFF) : cutoff;
        return Arrays.stream(times).filter(time -> time >= least).toArray();
    }

    /** The share of tasks that are not trivial. */
    double shareOfOthers() {
        return 1 - share;
    }

    /** How many tasks must start for that many of them not to be trivial. */
    int tasksFor(int timed) {
        return (int) Math.round(timed / shareOfOthers());
    }
}
