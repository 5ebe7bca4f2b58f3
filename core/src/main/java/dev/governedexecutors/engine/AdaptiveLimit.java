package dev.governedexecutors.engine;

/**
 * Moves the limit to where completions a second are highest. Plain arithmetic: it is told the run time of each task that
 * ends while the limit is reached, and says what the limit should be. {@link LimitSearch} chooses what to try; this
 * decides when, and notices when what was learnt has stopped being true.
 *
 * <p>Limits here count live slots. Those held by stuck tasks come on top, or a few such tasks would take them all.
 */
final class AdaptiveLimit {
    /** The share of completions that looking for a better limit may cost, in the long run. */
    private static final double BUDGET = 0.015;

    private static final int LEAST_BLOCK = 8;
    private static final int LEAST_REST = 30;
    private static final int MEMORY = 4_000;

    private final int maxSize;

    /** The most live slots to be had. */
    private int ceiling;

    private LimitSearch search;
    private Trial current;

    /** The latest samples at the best limit, kept apart until they are known to agree with the rest. */
    private Trial recent;

    /** Whether the limit applies. If not, it is still remembered for the next overload. */
    private boolean engaged;

    private long settledAt;
    private int toSkip;
    private int inBlock;
    private int blocksAtRest;

    /** Completions that trials have cost, less what the budget has paid back. */
    private double owed;

    AdaptiveLimit(int maxSize) {
        this.maxSize = maxSize;
        this.ceiling = maxSize;
        this.current = new Trial(maxSize);
        this.recent = new Trial(maxSize);
        this.search = new LimitSearch(current, LimitSearch.HALVING, false);
    }

    int limit(int stuck) {
        int live = Math.max(1, maxSize - stuck);
        if (Math.abs(live - ceiling) > 0.15 * ceiling || (live == maxSize && ceiling != maxSize)) {
            if (Math.max(current.limit, search.best().limit) >= Math.min(live, ceiling)) {
                restart(new Trial(live), LimitSearch.HALVING, false);
            }
            ceiling = live;
        }
        return !engaged || current.limit >= ceiling ? maxSize : Math.min(maxSize, current.limit + stuck);
    }

    /** The limit has long not been reached. */
    void disengage() {
        engaged = false;
    }

    /**
     * A task ended while every slot was taken.
     *
     * @param overLimit whether more were running than the limit allows, as they do just after it falls
     * @return whether the limit may have changed
     */
    boolean sample(long run, long now, boolean overLimit, boolean overloaded) {
        if (!engaged && overloaded) {
            engaged = true;
            moveTo(current, now);
            return true;
        }
        if (overLimit) {
            settledAt = now;
        }
        if (!engaged || now - run < settledAt || toSkip-- > 0) {
            return false;
        }
        toSkip = 0;
        (current == search.best() ? recent : current).add(run);
        if (++inBlock < blockSize()) {
            return false;
        }
        inBlock = 0;
        Trial next = decide(overloaded);
        if (next == current) {
            return false;
        }
        moveTo(next, now);
        return true;
    }

    /** Enough samples that a halving stands out from the noise. */
    private int blockSize() {
        Trial best = search.best();
        int forNoise = best.count() == 0 ? 0 : (int) Math.min(24 * best.variance(), 200);
        return Math.max(Math.max(LEAST_BLOCK, forNoise), current.limit);
    }

    private Trial decide(boolean overloaded) {
        Trial best = search.best();
        owed = Math.max(0, owed - BUDGET * blockSize());
        if (current == best) {
            if (!reviewRecent()) {
                return current;
            }
        } else {
            owed += blockSize() * Math.max(0, Math.exp(-current.gainOver(best)) - 1);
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
        blocksAtRest = limit == best.limit ? blocksAtRest + 1 : 0;
        if (blocksAtRest > LEAST_REST && owed == 0) {
            // The dependency may have gained room, which nothing at this limit would show.
            restart(best, LimitSearch.SMALL_STEP, true);
            limit = search.next(ceiling);
        }
        return search.at(limit);
    }

    /** What one search may cost before it must wait for the budget. */
    private double allowance() {
        return 6.0 * blockSize() + 60;
    }

    /** Takes in the recent samples, or starts afresh from them. Returns false while more are needed to tell. */
    private boolean reviewRecent() {
        Trial best = search.best();
        if (best.count() > 0) {
            double change = recent.meanLog() - best.meanLog();
            double error = Math.sqrt(best.variance() / recent.count() + best.variance() / best.count());
            if (Math.abs(change) > 0.12 + 3 * error) {
                // These samples straddle the change, so they are of no use either.
                double step = Math.max(LimitSearch.SMALL_STEP, Math.min(Math.abs(change), LimitSearch.HALVING));
                restart(new Trial(best.limit), step, change < 0);
                owed = Math.min(owed, allowance() / 2);
                return false;
            }
            if (Math.abs(change) > 0.06 + error && recent.count() < best.count()) {
                return false;
            }
        }
        best.absorb(recent, MEMORY);
        recent = new Trial(best.limit);
        return best.count() >= blockSize();
    }

    private void restart(Trial from, double step, boolean upFirst) {
        search = new LimitSearch(from, step, upFirst);
        current = from;
        recent = new Trial(from.limit);
        inBlock = 0;
        blocksAtRest = 0;
    }

    /** The first tasks to end after a move are the short ones, the more so the more run times vary. */
    private void moveTo(Trial trial, long now) {
        Trial best = search.best();
        current = trial;
        recent = new Trial(best.limit);
        settledAt = now;
        inBlock = 0;
        toSkip = (int) (trial.limit * (1 + (best.count() == 0 ? 0 : Math.min(best.spread(), 6))));
    }
}
