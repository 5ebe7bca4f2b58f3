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
    private static final double LONGEST_STEP = Math.log(2);

    /** An upward probe is large enough that the rise which it expects is this many squared standard errors. */
    private static final double CLARITY = 7;

    /** A probe is flat if the run time rose by under this share of what was expected. */
    private static final double FLAT = 0.6;

    /**
     * The share of results that upward probes may cost. Most incidents are short, so it starts high and fades with the tasks
     * since the change. It stays higher where a recovery would bring more.
     */
    private static final double FIRST_BUDGET = 0.7;

    private static final double LEAST_BUDGET = 0.012;
    private static final double BUDGET_TASKS = 600;
    private static final int LEAST_RUN_TIMES_BETWEEN = 20;

    /** Downward probes only sharpen the curve, so the pause after each doubles. It is in sizes of that probe. */
    private static final int FIRST_PAUSE = 4;

    private static final int LONGEST_PAUSE = 200;

    /** Where tasks are faster at the lower limit, such a probe costs less and the knee is near. The pause shrinks, down to this share. */
    private static final double LEAST_COST = 0.1;

    /** While the run time meets the baseline, downward probes wait until this many tasks a slot have run since the change. */
    private static final int PAUSE_AT_BASELINE = 100;

    private static final int LEAST_SLOTS_FOR_PAUSE = 16;

    private final RunTimeSampler sampler;
    private final RunTimeCurve curve;
    private @Nullable Cohort probe;

    /** An upward probe that was flat, and that the next must confirm. */
    private @Nullable Estimate flat;

    /** Since the last change. */
    private double tasks;

    /** Those that have started during the present probe, and during the flat one that it is to confirm. */
    private double spent;

    private double upAt;
    private double downAt;
    private int pause = FIRST_PAUSE;

    Prober(RunTimeSampler sampler, RunTimeCurve curve) {
        this.sampler = sampler;
        this.curve = curve;
    }

    /** @param weight the chance that it is not trivial */
    void countTask(double weight) {
        tasks += weight;
        spent += probe == null ? 0 : weight;
    }

    /** The probe whose limit is in force, if any. A change of limit would slow or speed its tasks, so it lasts until they are timed. */
    @Nullable
    Cohort inForce() {
        return probe;
    }

    void cancel() {
        probe = null;
        flat = null;
    }

    /** Nothing is known any longer. */
    void restart() {
        cancel();
        tasks = 0;
        upAt = 0;
        downAt = 0;
        pause = FIRST_PAUSE;
    }

    void startIfDue(int limit, int ceiling, boolean overloaded, boolean atBaseline) {
        double deviations = STEP_A_DEVIATION * Math.sqrt(sampler.variance());
        double step = Math.exp(Math.min(LONGEST_STEP, Math.max(LEAST_STEP, deviations)));
        spent = flat == null ? 0 : spent;
        boolean trusted = atBaseline && tasks < (double) PAUSE_AT_BASELINE * Math.max(limit, LEAST_SLOTS_FOR_PAUSE);
        boolean mayFall = overloaded && limit > 1 && !trusted;
        if (mayFall && !curve.hasPointBelow(limit)) {
            probe = sampler.newCohort(limit / 2, true);
        } else if (limit < ceiling && tasks >= upAt) {
            int higher = (int) Math.min(ceiling, Math.max(limit + 1, Math.round(limit * step)));
            probe = sampler.newCohort(
                    higher, CLARITY * sampler.variance() / Math.pow(expectedRise(limit, higher, ceiling), 2));
        } else if (mayFall && tasks >= downAt) {
            probe = sampler.newCohort((int) Math.max(1, Math.min(limit - 1, Math.round(limit / step))), false);
        }
    }

    /** At least the rise at which the higher limit would gain nothing. */
    private double expectedRise(int limit, int higher, int ceiling) {
        return Math.max(curve.fit(ceiling).rise(limit, higher), Math.log((double) higher / limit));
    }

    /** Takes in the probe, if it has ended. Returns whether it had. */
    boolean finish(int limit, int ceiling, long now, double mean) {
        Cohort cohort = probe;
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
                double budget = LEAST_BUDGET * (1 + Math.log((double) ceiling / limit))
                        + FIRST_BUDGET * Math.exp(-tasks / BUDGET_TASKS);
                double lost = spent * Math.expm1(expected);
                upAt = tasks + Math.max(LEAST_RUN_TIMES_BETWEEN * limit, lost / budget);
            }
        } else {
            curve.add(cohort.limit(), seen);
            double cost =
                    1 - curve.fit(ceiling).rise(cohort.limit(), limit) / Math.log((double) limit / cohort.limit());
            downAt = tasks + pause * result.tasks() * Math.max(LEAST_COST, cost);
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
