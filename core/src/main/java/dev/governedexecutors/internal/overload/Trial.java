package dev.governedexecutors.internal.overload;

/** The run times seen at one limit, and the throughput that they imply. */
final class Trial {
    /** Consecutive run times share their disturbances, so no number of them is more exact than this. */
    private static final double LEAST_ERROR = 0.005;

    final int limit;

    private double count;
    private double logSum;
    private double logSquares;
    private double sum;
    private double squares;

    Trial(int limit) {
        this.limit = limit;
    }

    void add(long run) {
        double time = (double) Math.max(1, run);
        double log = Math.log(time);
        count++;
        logSum += log;
        logSquares += log * log;
        sum += time;
        squares += time * time;
    }

    /** Takes in newer samples, keeping the weight of no more than {@code memory} of its own. */
    void absorb(Trial newer, int memory) {
        double keep = count > memory ? memory / count : 1;
        count = keep * count + newer.count;
        logSum = keep * logSum + newer.logSum;
        logSquares = keep * logSquares + newer.logSquares;
        sum = keep * sum + newer.sum;
        squares = keep * squares + newer.squares;
    }

    double count() {
        return count;
    }

    double meanLog() {
        return logSum / count;
    }

    /** The variance of the logarithm of one run time. */
    double variance() {
        return Math.max(0, logSquares / count - meanLog() * meanLog());
    }

    /** The variance of one run time, over its squared mean. */
    double spread() {
        return Math.max(0, squares * count / (sum * sum) - 1);
    }

    /** The standard error of {@link #gainOver}. */
    double errorAgainst(Trial other) {
        return errorOf(Math.max(variance(), other.variance()), other);
    }

    private double errorOf(double variance, Trial other) {
        return Math.sqrt(variance / count + variance / other.count) + LEAST_ERROR;
    }

    /**
     * The logarithm of this throughput over the other's, by Little's law. Logarithms of run times settle far sooner than
     * their plain mean, but overrate a delay that mostly the short tasks feel; so the plain mean has a veto.
     */
    double gainOver(Trial other) {
        double byMean = Math.log(other.sum / other.count) - Math.log(sum / count);
        double doubt = 2 * errorOf(Math.max(spread(), other.spread()), other);
        double speedUp = Math.max(byMean - doubt, Math.min(byMean + doubt, other.meanLog() - meanLog()));
        return distanceFrom(other) + speedUp;
    }

    /** The logarithm of this limit over the other's. */
    double distanceFrom(Trial other) {
        return Math.log((double) limit / other.limit);
    }
}
