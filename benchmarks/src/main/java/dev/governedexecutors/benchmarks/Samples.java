package dev.governedexecutors.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Durations in nanoseconds, from any thread. */
final class Samples {
    private final List<Long> nanos = new ArrayList<>();

    synchronized void add(long duration) {
        nanos.add(duration);
    }

    synchronized long countUpTo(long duration) {
        return nanos.stream().filter(sample -> sample <= duration).count();
    }

    /** By nearest rank; NaN when there are no samples. */
    synchronized double percentileMillis(int percent) {
        nanos.sort(null);
        return nanos.isEmpty() ? Double.NaN : nanos.get((nanos.size() * percent + 99) / 100 - 1) / 1e6;
    }
}
