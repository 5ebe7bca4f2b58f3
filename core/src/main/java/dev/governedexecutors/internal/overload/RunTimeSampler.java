package dev.governedexecutors.internal.overload;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Groups the tasks that start at the limit into cohorts, and turns each into an {@link Estimate}, in order. */
final class RunTimeSampler {
    private static final int LEAST_COHORT = 4;
    private static final int MOST_FOR_NOISE = 100;

    /** A cohort has enough tasks for an error of about 18%. The first at a limit is smaller, since it may be a poor limit. */
    private static final int TASKS_A_VARIANCE = 30;

    private static final int FIRST_TASKS_A_VARIANCE = 12;

    /** Very short tasks are sampled no more often than this, in nanoseconds, which bounds the cost. */
    private static final long LEAST_INTERVAL = 2_000_000;

    private static final int MOST_PENDING = 64;
    private static final int VARIANCE_MEMORY = 200;

    private final TrivialTasks trivial;
    private final Deque<Cohort> pending = new ArrayDeque<>();
    private @Nullable Cohort open;
    private long nextOpensAt;
    private int limit;

    // Until they are known, run times are taken to vary widely.
    private double variance = 1;
    private int varianceWeight = LEAST_COHORT;

    RunTimeSampler(TrivialTasks trivial) {
        this.trivial = trivial;
    }

    /** Of the logarithm of one run time. */
    double variance() {
        return variance;
    }

    /** @param first whether nothing is known of the limit yet */
    Cohort.@Nullable Member enrol(boolean first, long now) {
        if (open == null && now >= nextOpensAt && pending.size() < MOST_PENDING) {
            Cohort next = newCohort(limit, first);
            pending.add(next);
            open = next;
            nextOpensAt = now + LEAST_INTERVAL;
        }
        Cohort cohort = open;
        if (cohort == null) {
            return null;
        }
        Cohort.Member member = cohort.enrol(now);
        open = cohort.isFull() ? null : cohort;
        return member;
    }

    Cohort newCohort(int atLimit, boolean first) {
        double forNoise = (first ? FIRST_TASKS_A_VARIANCE : TASKS_A_VARIANCE) * variance;
        return newCohort(atLimit, Math.max(LEAST_COHORT, forNoise));
    }

    /** One that times a task for each slot, or more if the noise calls for that many. */
    Cohort newCohort(int atLimit, double forNoise) {
        return new Cohort(atLimit, Math.max(atLimit, (int) Math.min(forNoise, MOST_FOR_NOISE)), trivial);
    }

    /** Hears which limit is in force. */
    void follow(int inForce) {
        if (inForce != limit) {
            limit = inForce;
            open = null;
            pending.forEach(cohort -> cohort.disturb(inForce));
        }
    }

    void clear() {
        open = null;
        pending.clear();
    }

    /** The highest {@link Cohort#meanSoFar} of those at this limit or a higher one that have yet to end. */
    double meanSoFar(long now) {
        double highest = 0;
        for (Cohort cohort : pending) {
            highest = cohort.limit() < limit ? highest : Math.max(highest, cohort.meanSoFar(now));
        }
        return highest;
    }

    /** Takes the oldest cohort, if it has ended. */
    @Nullable
    Cohort poll(long now, double usualMean) {
        Cohort oldest = pending.peek();
        return oldest != null && oldest != open && oldest.hasEnded(now, usualMean) ? pending.remove() : null;
    }

    /** Also learns from the result how much run times vary. The result must have some tasks. */
    Estimate estimate(Cohort.Result result) {
        // Tasks that were not waited for would have taken longer, by a factor that is only a guess.
        double guess = result.unfinished();
        // By chance, more than a quarter of a cohort can be long tasks. Its own variance then shows it.
        double noise = Math.max(variance, result.variance());
        Estimate estimate = new Estimate(
                result.meanLog() + guess,
                noise / result.tasks() + guess * guess + Math.pow(result.disturbance(), 2) + 1e-6);
        varianceWeight = Math.min(varianceWeight, VARIANCE_MEMORY) + result.tasks() - 1;
        variance += (result.variance() - variance) * (result.tasks() - 1) / varianceWeight;
        return estimate;
    }
}
