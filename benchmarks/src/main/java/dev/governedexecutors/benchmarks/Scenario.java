package dev.governedexecutors.benchmarks;

import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** A load, and a dependency whose latency grows with the square of its concurrency past a knee. */
enum Scenario {
    STEADY("Steady", 1_600, 20, 40),
    MONTH_END("Month-end", 2_600, 20, 40),
    FLOOD("Flood", 6_000, 20, 40),
    SLOW("Slow dependency", 1_600, 200, 40),
    THRASHING("Thrashing dependency", 1_600, 20, 10);

    static final int THREADS = 40;
    static final int QUEUE = 400;
    static final int MAX_WAIT_MILLIS = 500;

    final String label;
    private final int rate;
    private final int taskMillis;
    private final int knee;

    Scenario(String label, int rate, int taskMillis, int knee) {
        this.label = label;
        this.rate = rate;
        this.taskMillis = taskMillis;
        this.knee = knee;
    }

    String description() {
        return String.format(Locale.ROOT, "%s: %,d tasks a second of %d ms, knee at %d", label, rate, taskMillis, knee);
    }

    /** Poisson arrival times, in nanoseconds from the start, and the same on every call. */
    long[] arrivals(long untilNanos) {
        SplittableRandom random = new SplittableRandom(rate);
        return LongStream.iterate(
                        0, time -> time < untilNanos, time -> time + Math.round(random.nextExponential() * 1e9 / rate))
                .toArray();
    }

    /** How long a call takes that starts as one of so many. */
    long latencyNanos(int concurrency) {
        double crowding = Math.max(1, (double) concurrency / knee);
        return Math.round(taskMillis * 1e6 * crowding * crowding);
    }

    /** The results of an ideal pool: one that stays at the knee, hands over in no time, and never oversleeps. */
    double bestPossible(long arrivals, long nanos) {
        return Math.min((double) arrivals, (double) Math.min(THREADS, knee) * nanos / latencyNanos(1));
    }
}
