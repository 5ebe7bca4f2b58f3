package dev.governedexecutors.internal.overload;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The run time that was measured at each limit, since the dependency last changed. */
final class RunTimeCurve {
    /** Surprises add up, and fade by a fifth each time. Chance leaves their sum within about five standard errors. */
    private static final double CHANGE = 9;

    private static final double FADING = 0.8;

    /** So that a difference of a few percent is no surprise, however steady the run times are. */
    private static final double LEAST_ERROR = 0.04;

    /** A point is clearly below a limit if it is this many times lower. */
    private static final double BELOW = 1.3;

    private final NavigableMap<Integer, Estimate> points = new TreeMap<>();
    private double surprise;

    /** Kept until the points change. */
    private @Nullable KneeFit fit;

    /** Whether this and the estimates just before it show that the run time at their limit is no longer what it was. */
    boolean showsChange(int limit, Estimate seen) {
        Estimate known = points.get(limit);
        if (known == null) {
            return false;
        }
        double error = Math.sqrt(seen.variance() + known.variance() + LEAST_ERROR * LEAST_ERROR);
        surprise = FADING * surprise + (seen.mean() - known.mean()) / error;
        return Math.abs(surprise) > CHANGE;
    }

    /** Tasks are never faster at a higher limit, so a point that says so is from before a change. */
    void add(int limit, Estimate seen) {
        points.tailMap(limit, false).values().removeIf(higher -> seen.isClearlyAbove(higher));
        points.merge(limit, seen, Estimate::combinedWith);
        fit = null;
    }

    @Nullable
    Estimate at(int limit) {
        return points.get(limit);
    }

    void forgetAbove(int limit) {
        if (points.higherKey(limit) != null) {
            points.tailMap(limit, false).clear();
            fit = null;
        }
    }

    void clear() {
        points.clear();
        surprise = 0;
        fit = null;
    }

    boolean hasPointBelow(int limit) {
        return !points.isEmpty() && points.firstKey() * BELOW <= limit;
    }

    /** One point alone says nothing of the slope. */
    boolean hasSlope() {
        return points.size() > 1;
    }

    int size() {
        return points.size();
    }

    int lowest() {
        return points.firstKey();
    }

    int highest() {
        return points.lastKey();
    }

    KneeFit fit(int ceiling) {
        if (fit == null || fit.ceiling() != ceiling) {
            fit = new KneeFit(points, ceiling);
        }
        return fit;
    }
}
