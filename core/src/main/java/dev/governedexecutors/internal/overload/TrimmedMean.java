package dev.governedexecutors.internal.overload;

import java.util.Arrays;

/**
 * The mean of some run times, or of their logarithms, without the longest quarter. Those few tasks would bring most of the noise,
 * and would take most of the time to wait for.
 */
final class TrimmedMean {
    private TrimmedMean() {}

    /** How many of that many values count. */
    static int kept(int values) {
        return values - values / 4;
    }

    /** 0 if there are no values. */
    static double of(double[] values) {
        double[] sorted = sorted(values);
        return Arrays.stream(sorted, 0, kept(sorted.length)).average().orElse(0);
    }

    /**
     * The variance of {@link #of}, times the number of values. It is Tukey and McLaughlin's estimate, in which each value that
     * was left out counts as the highest that was kept.
     *
     * @param values in order of time
     */
    static double variance(double[] values) {
        if (values.length < 2) {
            return 0;
        }
        int kept = kept(values.length);
        double highest = sorted(values)[kept - 1];
        double squares = 0;
        for (int i = 1; i < values.length; i++) {
            // Differences between neighbours show the noise, and hardly show a change in the middle.
            squares += Math.pow(Math.min(values[i], highest) - Math.min(values[i - 1], highest), 2);
        }
        return squares / (2 * (values.length - 1)) * Math.pow((double) values.length / kept, 2);
    }

    private static double[] sorted(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted;
    }
}
