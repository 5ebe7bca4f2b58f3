package dev.governedexecutors.internal.overload;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known of throughput at each limit tried, and which limit is worth trying next. Plain arithmetic.
 *
 * <p>With both on logarithmic scales, throughput rises with a slope of at most 1, since more threads never make a task
 * faster. Between two limits that were tried it therefore lies under a tent: that slope up from the lower, and the
 * steepest plausible slope down to the higher. The search steps outwards until the best limit has a worse one on each
 * side, then tries the top of the tent on either side of it, until no tent promises a gain.
 */
final class LimitSearch {
    static final double HALVING = Math.log(2);
    static final double SMALL_STEP = 0.22;

    private static final double WORTHWHILE = 0.015;

    private final NavigableMap<Integer, Trial> trials = new TreeMap<>();
    private Trial best;
    private double step;
    private final boolean upFirst;

    LimitSearch(Trial start, double step, boolean upFirst) {
        this.best = start;
        this.step = step;
        this.upFirst = upFirst;
        trials.put(start.limit, start);
    }

    /** Makes the next step outwards at least this long. */
    void hurry(double leastStep) {
        step = Math.max(step, leastStep);
    }

    Trial best() {
        return best;
    }

    Trial at(int limit) {
        return trials.computeIfAbsent(limit, Trial::new);
    }

    /** Whether this trial could yet prove the best, and more samples would tell. */
    boolean isUndecided(Trial trial) {
        double error = trial.errorAgainst(best);
        return trial != best
                && trial.gainOver(best) + 1.5 * error > WORTHWHILE
                && trial.count() < best.count()
                && error > 2 * WORTHWHILE;
    }

    /** Follows the evidence. A lower limit must win clearly, since too few threads is the costlier mistake. */
    void elect() {
        Trial winner = best;
        double margin = 0;
        trials.values().removeIf(trial -> trial.count() == 0);
        for (Trial trial : trials.values()) {
            double lead = trial.gainOver(best) - (trial.limit < best.limit ? 1 : 0.5) * trial.errorAgainst(best);
            if (lead > margin) {
                winner = trial;
                margin = lead;
            }
        }
        if (winner != best) {
            // Where fewer threads did many times the work, the peak is still far off.
            step = Math.min(winner.gainOver(best) > HALVING * 1.5 ? 2 * HALVING : HALVING, 2 * step);
            best = winner;
        }
    }

    /** The limit to measure next; the best one if there is nothing left to learn. */
    int next(int ceiling) {
        Trial below = valueOf(trials.lowerEntry(best.limit));
        Trial above = valueOf(trials.higherEntry(best.limit));
        boolean canRise = above == null && best.limit < ceiling;
        if (below == null && best.limit > 1 && !(upFirst && canRise)) {
            return Math.max(1, Math.min(best.limit - 1, scaled(best, -step)));
        }
        if (canRise) {
            return Math.min(ceiling, Math.max(best.limit + 1, scaled(best, step)));
        }
        double descent = above == null ? 1 : Math.max(1, -1.5 * above.gainOver(best) / above.distanceFrom(best));
        Tent left = below == null ? null : tent(below, best, descent);
        Tent right = above == null ? null : tent(best, above, descent);
        Tent higher = left == null || (right != null && right.gain() > left.gain()) ? right : left;
        if (higher != null) {
            return higher.limit();
        }
        if (above != null && isUndecided(above)) {
            return above.limit;
        }
        return below != null && isUndecided(below) ? below.limit : best.limit;
    }

    private record Tent(int limit, double gain) {}

    private @Nullable Tent tent(Trial low, Trial high, double descent) {
        double width = high.distanceFrom(low);
        double rise = (high.gainOver(low) + descent * width) / (1 + descent);
        double gain = rise + low.gainOver(best);
        if (high.limit - low.limit < 2 || gain < WORTHWHILE + low.errorAgainst(high) / 2) {
            return null;
        }
        int limit = scaled(low, Math.max(width / 6, Math.min(rise, width * 5 / 6)));
        return new Tent(Math.max(low.limit + 1, Math.min(limit, high.limit - 1)), gain);
    }

    private static int scaled(Trial trial, double logFactor) {
        return (int) Math.round(trial.limit * Math.exp(logFactor));
    }

    private static @Nullable Trial valueOf(Map.@Nullable Entry<Integer, Trial> entry) {
        return entry == null ? null : entry.getValue();
    }
}
