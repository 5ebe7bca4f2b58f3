package dev.governedexecutors.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** What one pool finished and refused in the measured window. Times are nanoseconds from the start of the load. */
final class Tally {
    private static final long IN_TIME = TimeUnit.SECONDS.toNanos(1);

    private final long from;
    private final long to;
    private final Samples latencies = new Samples();
    private final LongAdder refusals = new LongAdder();

    /** Percentiles are of all results, late ones too, in milliseconds. */
    record Score(double percentOfBest, double p50, double p99, long refused) {}

    Tally(long from, long to) {
        this.from = from;
        this.to = to;
    }

    void finished(long intendedArrival, long now) {
        if (now >= from && now < to) {
            latencies.add(now - intendedArrival);
        }
    }

    void refused(long now) {
        if (now >= from && now < to) {
            refusals.increment();
        }
    }

    Score score(double bestPossible) {
        return new Score(
                100 * latencies.countUpTo(IN_TIME) / bestPossible,
                latencies.percentileMillis(50),
                latencies.percentileMillis(99),
                refusals.sum());
    }
}
