package dev.governedexecutors.internal.overload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Where the measured run times bend. Each candidate curve is flat up to a knee, and beyond it grows as a power of the limit.
 * Every curve is weighed by how well it fits the points, and the answers are averages over all of them.
 */
final class KneeFit {
    /** Under 1, more calls still get more done. At 1 they only queue. Above it, the dependency thrashes. */
    private static final double[] POWERS = {0.4, 0.8, 1.15, 1.5, 1.9, 2.5, 3.2};

    private static final double POWERS_SUM = Arrays.stream(POWERS).sum();

    private static final double KNEE_SPACING = 1.03;
    private static final double CHANCE_OF_NO_KNEE = 0.3;

    /** No dependency follows such a curve exactly: a point may be off by this much, and by a share of its height. */
    private static final double LEAST_ERROR = 0.015;

    private static final double ERROR_BY_HEIGHT = 0.1;

    private final int ceiling;

    /** By knee. */
    private final List<Curve> curves = new ArrayList<>();

    private final double[] logLimits;
    private final double[] heights;
    private final double[] weights;
    private double bestScore = Double.NEGATIVE_INFINITY;
    private double total;

    /** @param score the logarithm of its chance, plus a constant */
    private record Curve(int knee, double power, double score) {}

    KneeFit(Map<Integer, Estimate> points, int ceiling) {
        this.ceiling = ceiling;
        double lowest =
                points.values().stream().mapToDouble(Estimate::mean).min().orElse(0);
        logLimits =
                points.keySet().stream().mapToDouble(limit -> Math.log(limit)).toArray();
        heights = points.values().stream()
                .mapToDouble(point -> point.mean() - lowest)
                .toArray();
        weights = points.values().stream()
                .mapToDouble(point -> 1
                        / (point.variance()
                                + LEAST_ERROR * LEAST_ERROR
                                + Math.pow(ERROR_BY_HEIGHT * (point.mean() - lowest), 2)))
                .toArray();
        for (int knee = 1, next; knee < ceiling; knee = next) {
            next = (int) Math.min(ceiling, Math.max(knee + 1, knee * KNEE_SPACING));
            double chance = (1 - CHANCE_OF_NO_KNEE) * Math.log((double) next / knee) / Math.log(ceiling);
            for (double power : POWERS) {
                // This makes up for the fewer knees from which a steep curve can reach one high point.
                consider(knee, power, chance * power / POWERS_SUM);
            }
        }
        consider(ceiling, 0, CHANCE_OF_NO_KNEE);
        for (Curve curve : curves) {
            total += Math.exp(curve.score() - bestScore);
        }
    }

    /** Least squares, with the flat part at whatever height fits best. */
    private void consider(int knee, double power, double chanceBefore) {
        double logKnee = Math.log(knee);
        double weight = 0;
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < heights.length; i++) {
            double flat = heights[i] - power * Math.max(0, logLimits[i] - logKnee);
            weight += weights[i];
            sum += weights[i] * flat;
            squares += weights[i] * flat * flat;
        }
        double score = Math.log(chanceBefore) - (squares - sum * sum / weight) / 2;
        curves.add(new Curve(knee, power, score));
        bestScore = Math.max(bestScore, score);
    }

    int ceiling() {
        return ceiling;
    }

    private double chanceOf(Curve curve) {
        return Math.exp(curve.score() - bestScore) / total;
    }

    /** Throughput is the limit over the run time, so it peaks where the run time starts to grow faster than the limit. */
    int bestLimit() {
        double power = 0;
        for (Curve curve : curves) {
            power += chanceOf(curve) * curve.power();
            if (power > 1) {
                return curve.knee();
            }
        }
        return ceiling;
    }

    /** How much the logarithm of the run time should grow from one limit to a higher one. */
    double rise(int from, int to) {
        double rise = 0;
        for (Curve curve : curves) {
            rise += chanceOf(curve)
                    * curve.power()
                    * Math.log((double) Math.max(to, curve.knee()) / Math.max(from, curve.knee()));
        }
        return rise;
    }
}
