package dev.governedexecutors.internal.overload;

import org.jspecify.annotations.Nullable;

/**
 * Now and then runs one cohort above or below the limit, and adds it to the curve. Nothing else would show that a dependency
 * has recovered, since the run time at the knee stays the same. Time is counted in tasks that start at the limit.
 */
final class Prober {
    /** A probe steps by this many standard deviations of a run time. With noisy times, long steps are the cheap ones. */
    private static final double STEP_A_DEVIATION = 0.35;

    private static final double LEAST_STEP = 0.05;

    /** An upward probe is large enough that the rise which it expects is this many squared standard errors. */
    private static final double CLARITY = 7;

    /** A probe is flat if the run time rose by under this share of what was expected. */
    private static final double FLAT = 0.6;

    /**
     * The share of results that upward probes may cost. Most incidents are short, so it starts high and falls each time. It
     * stays higher where a recovery would bring more.
     */
    private static final double FIRST_BUDGET = 0.12;

    private static final double LEAST_BUDGET = 0.012;
    private static final double BUDGET_FALL = 0.8;
    private static final int LEAST_RUN_TIMES_BETWEEN = 20;

    /** Downward probes only sharpen the curve, so the pause after each doubles. It is in sizes of that probe. */
    private static final int FIRST_PAUSE = 4;

    private static final int LONGEST_PAUSE = 200;

    private final RunTimeSampler sampler;
    private final RunTimeCurve curve;
    private @Nullable Cohort probe;
    private boolean mostlyEnded;

    /** An upward probe that was flat, and that the next must confirm. */
    private @Nullable Estimate flat;

    private long tasks;
    private long upAt;
    private long downAt;
    private double budget = FIRST_BUDGET;
    private int pause = FIRST_PAUSE;

    Prober(RunTimeSampler sampler, RunTimeCurve curve) {
        this.sampler = sampler;
        this.curve = curve;
    }

    void countTask() {
        tasks++;
    }

    /** The probe whose limit is in force, if any. A change of limit would slow or speed its tasks, so it lasts until most have ended. */
    @Nullable
    Cohort inForce() {
        return mostlyEnded ? null : probe;
    }

    boolean isBusy() {
        return probe != null;
    }

    void cancel() {
        probe = null;
        flat = null;
    }

    /** Nothing is known any longer. */
    void restart() {
        cancel();
        upAt = 0;
        downAt = 0;
        budget = FIRST_BUDGET;
        pause = FIRST_PAUSE;
    }

    void startIfDue(int limit, int ceiling, boolean overloaded) {
        double step = Math.exp(Math.max(LEAST_STEP, STEP_A_DEVIATION * Math.sqrt(sampler.variance())));
        mostlyEnded = false;
        boolean mayFall = overloaded && limit > 1;
        if (mayFall && !curve.hasPointBelow(limit)) {
            startBelow(limit / 2, true);
        } else if (limit < ceiling && tasks >= upAt) {
            int higher = (int) Math.min(ceiling, Math.max(limit + 1, Math.round(limit * step)));
            double forNoise = CLARITY * sampler.variance() / Math.pow(expectedRise(limit, higher, ceiling), 2);
            probe = new Cohort(higher, (int) Math.max(higher, Math.min(forNoise, RunTimeSampler.MOST_FOR_NOISE)));
        } else if (mayFall && tasks >= downAt) {
            startBelow((int) Math.max(1, Math.min(limit - 1, Math.round(limit / step))), false);
        }
    }

    private void startBelow(int lower, boolean first) {
        probe = new Cohort(lower, sampler.cohortSize(lower, first));
    }

    /** At least the rise at which the higher limit would gain nothing. */
    private double expectedRise(int limit, int higher, int ceiling) {
        return Math.max(curve.fit(ceiling).rise(limit, higher), Math.log((double) higher / limit));
    }

    /** Takes in the probe, if it has ended. Returns whether it had. */
    boolean finish(int limit, int ceiling, long now, double mean) {
        Cohort cohort = probe;
        mostlyEnded = cohort != null && (mostlyEnded || cohort.hasMostlyEnded(now));
        if (cohort != null && cohort.limit() > ceiling) {
            // Stuck tasks have taken the slots that it needs.
            cancel();
            return false;
        }
        if (cohort == null || !cohort.isFull() || !cohort.hasEnded(now, mean)) {
            return false;
        }
        probe = null;
        Cohort.Result result = cohort.result(now);
        Estimate atLimit = curve.at(limit);
        if (result.tasks() == 0 || atLimit == null) {
            return false;
        }
        Estimate seen = sampler.estimate(result);
        if (cohort.limit() > limit) {
            double expected = expectedRise(limit, cohort.limit(), ceiling);
            Estimate both = flat == null ? seen : seen.combinedWith(flat);
            if (both.mean() - atLimit.mean() < FLAT * expected) {
                wasFlat(limit, cohort.limit(), both);
            } else {
                flat = null;
                curve.add(cohort.limit(), both);
                upAt = tasks
                        + (long) Math.max(
                                LEAST_RUN_TIMES_BETWEEN * limit, result.tasks() * Math.expm1(expected) / budget);
            }
            budget = Math.max(LEAST_BUDGET * (1 + Math.log((double) ceiling / limit)), budget * BUDGET_FALL);
        } else {
            curve.add(cohort.limit(), seen);
            downAt = tasks + (long) pause * result.tasks();
            pause = Math.min(LONGEST_PAUSE, 2 * pause);
        }
        return true;
    }

    /** One flat probe can be chance, so another follows at once. After two, what was known of higher limits is out of date. */
    private void wasFlat(int limit, int higher, Estimate seen) {
        if (flat == null && curve.hasSlope()) {
            flat = seen;
        } else {
            flat = null;
            curve.forgetAbove(limit);
            curve.add(higher, seen);
        }
    }
}
