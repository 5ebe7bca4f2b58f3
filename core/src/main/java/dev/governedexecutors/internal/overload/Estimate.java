package dev.governedexecutors.internal.overload;

/** The mean logarithm of some run times, and the variance of that mean. It settles with far fewer tasks than a plain mean. */
record Estimate(double mean, double variance) {
    /** An estimate never weighs more than this many newer ones, so that it follows a slow drift. */
    private static final int MEMORY = 32;

    /** This and a newer one together, each weighed by how exact it is. */
    Estimate combinedWith(Estimate newer) {
        double own = Math.max(variance, newer.variance / MEMORY);
        double share = own / (own + newer.variance);
        return new Estimate(mean + share * (newer.mean - mean), share * newer.variance);
    }
}
