package dev.governedexecutors.autoconfigure.internal.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;

/**
 * Finds out whether the application wants percentiles or buckets from a timer. A registry does not reveal its filters,
 * so this is the last of them: it changes nothing, and sees what the others made of a timer as that is registered.
 */
final class DistributionProbe implements MeterFilter, Ordered {
    // Filters run on the registering thread, also those of a composite's members.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<AtomicBoolean> wanted = new ThreadLocal<>();

    /**
     * Registers the timer, and takes it out again unless a filter asked for its distribution. One that was there
     * before, or that a filter denied, is not among those {@code made}, and is returned as it is.
     */
    @Nullable
    Timer registerIfWanted(Timer.Builder builder, MeterRegistry registry, Predicate<Meter> made) {
        AtomicBoolean answer = new AtomicBoolean();
        wanted.set(answer);
        try {
            Timer timer = builder.register(registry);
            if (answer.get() || !made.test(timer)) {
                return timer;
            }
            registry.remove(timer);
            return null;
        } finally {
            wanted.remove();
        }
    }

    @Override
    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
        AtomicBoolean answer = wanted.get();
        if (answer != null && (config.isPublishingPercentiles() || config.isPublishingHistogram())) {
            answer.set(true);
        }
        return config;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
