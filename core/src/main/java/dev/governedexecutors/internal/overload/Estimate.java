package dev.governedexecutors.internal.overload;

/** The {@link TrimmedMean} of the logarithms of some run times, and its variance. It settles with far fewer tasks than a plain mean. */
record Estimate(double mean, double variance) {
    /** An estimate never weighs more than this many newer ones, so that it follows a slow drift. */
    private static final int MEMORY = 32;

    /** In logarithms, so about a third. */
    private static final double CLEAR = 0.3;

    boolean isClearlyAbove(Estimate other) {
        return mean - other.mean > CLEAR + 3 * Math.sqrt(variance + other.variance);
    }

    /** This and a newer one together, each weighed by how exact it is. */
    Estimate combinedWith(Estimate newer) {
        double own = Math.max(variance, newer.variance / MEMORY);
        double share = own / (own + newer.variance);
        return new Estimate(mean + share * (newer.mean - mean), share * newer.variance);
    }
}
