package dev.governedexecutors.autoconfigure.internal.scheduling;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The delay before each run of a periodic task, the first included. */
final class PeriodicDelays {
    private PeriodicDelays() {}

    /** Each run is due by the count since the first, so runs that fell behind follow at once until they catch up. */
    static Supplier<@Nullable Duration> fixedRate(Duration first, Duration period, LongSupplier nanoTime) {
        requirePositive("period", period);
        long origin = nanoTime.getAsLong();
        AtomicLong runs = new AtomicLong();
        return () -> first.plus(period.multipliedBy(runs.getAndIncrement())).minusNanos(nanoTime.getAsLong() - origin);
    }

    static Supplier<@Nullable Duration> fixedDelay(Duration first, Duration delay) {
        requirePositive("delay", delay);
        AtomicLong runs = new AtomicLong();
        return () -> runs.getAndIncrement() == 0 ? first : delay;
    }

    private static void requirePositive(String what, Duration time) {
        if (time.isNegative() || time.isZero()) {
            throw new IllegalArgumentException("A periodic task's " + what + " must be above 0, but is " + time + ".");
        }
    }
}
