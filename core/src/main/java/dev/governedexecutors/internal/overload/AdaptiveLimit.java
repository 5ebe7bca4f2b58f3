package dev.governedexecutors.internal.overload;

import org.jspecify.annotations.Nullable;

/**
 * Moves the limit to where completions a second are highest. Plain arithmetic: it is told of the tasks that start while
 * the limit is reached, and says what the limit should be. {@link LimitSearch} chooses what to try; this decides when,
 * and notices when what was learnt has stopped being true.
 *
 * <p>Limits here count live slots. Those held by stuck tasks come on top, or a few such tasks would take them all.
 */
public final class AdaptiveLimit {
    /** The share of completions that looking for a better limit may cost, in the long run. */
    private static final double BUDGET = 0.01;

    private static final int LEAST_COHORT = 8;
    private static final int LEAST_REST = 20;
    private static final int MEMORY = 4_000;

    private final int maxSize;

    /** The most live slots to be had. */
    private int ceiling;

    private LimitSearch search;
    private Trial current;

    /** The latest samples at the best limit, kept apart until they are known to agree with the rest. */
    private Trial recent;

    /** Tasks join the open cohort while the closed one finishes. */
    private Cohort open;

    private @Nullable Cohort closed;

    /** Whether the limit applies. If not, it is still remembered for the next overload. */
    private boolean engaged;

    private int endedSinceDecision;
    private int cohortsAtRest;

    /** Completions that trials have cost, less what the budget has paid back. */
    private double owed;

    public AdaptiveLimit(int maxSize) {
        this.maxSize = maxSize;
        this.ceiling = maxSize;
        this.current = new Trial(maxSize);
        this.recent = new Trial(maxSize);
        this.search = new LimitSearch(current, LimitSearch.HALVING, false);
        this.open = new Cohort(maxSize, LEAST_COHORT);
    }

    public int limit(int stuck) {
        int live = Math.max(1, maxSize - stuck);
        if (Math.abs(live - ceiling) > 0.15 * ceiling || (live == maxSize && ceiling != maxSize)) {
            if (Math.max(current.limit, search.best().limit) >= Math.min(live, ceiling)) {
                restart(new Trial(isAtCeiling() ? live : Math.min(live, current.limit)), LimitSearch.HALVING, false);
                moveTo(current);
            }
            ceiling = live;
        }
        return isAtCeiling() || !engaged ? maxSize : Math.min(maxSize, current.limit + stuck);
    }

    private boolean isAtCeiling() {
        return current.limit >= ceiling;
    }

    /** The limit has long not been reached. */
    public void disengage() {
        engaged = false;
    }

    /** A task starts with the limit reached. Returns the cohort that its run time belongs to, if any. */
    public @Nullable Cohort started(long now) {
        if (!engaged && !isAtCeiling()) {
            return null;
        }
        Cohort cohort = open;
        cohort.enrol(now);
        if (closed == null && cohort.isLargeEnough()) {
            closed = cohort;
            open = newCohort();
        }
        return cohort;
    }

    /**
     * A task has ended, and has told its cohort.
     *
     * @return whether the limit may have changed
     */
    public boolean ended(long now, double mean, long horizon, boolean overloaded) {
        if (!engaged && overloaded) {
            engaged = true;
            if (!isAtCeiling()) {
                moveTo(search.best());
                return true;
            }
        }
        closed = closed == null || closed.isEmpty() ? null : closed;
        endedSinceDecision += closed == null ? 0 : 1;
        if (closed == null || !closed.hasEnded(now, mean, horizon)) {
            return false;
        }
        Trial runs = closed.runs;
        closed = null;
        if (mean > 2.0 * horizon) {
            // Nothing is in time as it is, and every trial is slow: few, long steps are best.
            search.hurry(Math.min(3 * LimitSearch.HALVING, Math.log(mean / (double) horizon)));
        }
        Trial next = decide(runs, overloaded);
        endedSinceDecision = 0;
        if (next == current) {
            return false;
        }
        moveTo(next);
        return true;
    }

    private Cohort newCohort() {
        return new Cohort(current.limit, cohortSize());
    }

    /** Enough samples that a halving stands out from the noise, and that waiting for the slow ones is worth it. */
    private int cohortSize() {
        Trial best = search.best();
        if (best.count() == 0) {
            return Math.max(LEAST_COHORT, current.limit / 2);
        }
        double forSlowOnes = current.limit * (0.5 + Math.min(best.spread(), 4));
        return (int) Math.max(Math.max(LEAST_COHORT, Math.min(24 * best.variance(), 200)), forSlowOnes);
    }

    private Trial decide(Trial runs, boolean overloaded) {
        Trial best = search.best();
        if (current == best) {
            owed = Math.max(0, owed - BUDGET * runs.count());
            if (!review(runs)) {
                return current;
            }
        } else {
            current.absorb(runs, MEMORY);
            double completions = runs.count() + endedSinceDecision;
            owed += completions * Math.max(BUDGET, Math.exp(-current.gainOver(best)) - 1);
            if (search.isUndecided(current) && current.gainOver(best) < 2 * current.errorAgainst(best)) {
                return current;
            }
        }
        search.elect();
        best = search.best();
        if (!overloaded || owed > allowance()) {
            return best;
        }
        int limit = search.next(ceiling);
        cohortsAtRest = limit == best.limit ? cohortsAtRest + 1 : 0;
        if (cohortsAtRest > LEAST_REST && owed == 0) {
            // The dependency may have gained room, which nothing at this limit would show.
            restart(best, LimitSearch.SMALL_STEP, true);
            limit = search.next(ceiling);
        }
        return search.at(limit);
    }

    /** What one search may cost before it must wait for the budget. */
    private double allowance() {
        return 12.0 * cohortSize() + 60;
    }

    /** Takes in samples at the best limit, or starts afresh. Returns false while more are needed to tell which. */
    private boolean review(Trial runs) {
        Trial best = search.best();
        recent.absorb(runs, MEMORY);
        if (best.count() > 0) {
            double change = recent.meanLog() - best.meanLog();
            double error = recent.errorAgainst(best);
            if (Math.abs(change) > 0.12 + 3 * error) {
                // These samples straddle the change, so they are of no use either.
                double step = Math.max(LimitSearch.SMALL_STEP, Math.min(Math.abs(change), LimitSearch.HALVING));
                owed = Math.min(owed, allowance() / 2);
                restart(new Trial(best.limit), step, change < 0);
                return false;
            }
            if (Math.abs(change) > 0.06 + error && recent.count() < best.count()) {
                return false;
            }
        }
        best.absorb(recent, MEMORY);
        recent = new Trial(best.limit);
        return best.count() >= 0.9 * cohortSize();
    }

    private void restart(Trial from, double step, boolean upFirst) {
        search = new LimitSearch(from, step, upFirst);
        current = from;
        recent = new Trial(from.limit);
        cohortsAtRest = 0;
    }

    private void moveTo(Trial trial) {
        current = trial;
        recent = new Trial(search.best().limit);
        open = newCohort();
        closed = null;
    }
}
