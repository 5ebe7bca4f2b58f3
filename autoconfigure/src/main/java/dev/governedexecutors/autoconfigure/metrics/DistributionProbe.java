package dev.governedexecutors.autoconfigure.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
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
    Optional<Timer> registerIfWanted(Timer.Builder builder, MeterRegistry registry, Set<Meter> made) {
        AtomicBoolean answer = new AtomicBoolean();
        wanted.set(answer);
        try {
            Timer timer = builder.register(registry);
            if (answer.get() || !made.contains(timer)) {
                return Optional.of(timer);
            }
            registry.remove(timer);
            return Optional.empty();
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
