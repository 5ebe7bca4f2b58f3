package dev.governedexecutors.internal.overload;

/** Tells from the time since the last success whether the dependency is down. Times are in nanoseconds. */
final class OutageDetector {
    private static final int LEAST_FAILURES = 8;

    // In run times without a success.
    private static final int OUTAGE = 10;
    private static final int LONG_OUTAGE = 30;

    private long lastSuccessAt = Long.MIN_VALUE / 2;
    private long failuresSince;

    void failed() {
        failuresSince++;
    }

    /** Returns whether this success ends an outage. */
    boolean succeeded(double healthyRun, long now) {
        boolean ends = failuresSince >= LEAST_FAILURES && silence(now) > OUTAGE * healthyRun;
        lastSuccessAt = now;
        failuresSince = 0;
        return ends;
    }

    /** With no success for a good part of a run time, a lower limit would not help. */
    boolean isDown(double run, long now) {
        return silence(now) > run / 4;
    }

    boolean isLongDown(double run, long now) {
        return silence(now) > LONG_OUTAGE * run;
    }

    private double silence(long now) {
        return (double) (now - lastSuccessAt);
    }
}
