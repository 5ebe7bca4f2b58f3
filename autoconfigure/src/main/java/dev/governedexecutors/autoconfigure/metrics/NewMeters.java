package dev.governedexecutors.autoconfigure.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Tells the meters that a registration made from those it was handed because another executor had their ids. */
final class NewMeters {
    // A registry calls its listeners on the registering thread.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Set<Meter>> made = new ThreadLocal<>();

    void listenTo(MeterRegistry registry) {
        registry.config().onMeterAdded(meter -> {
            Set<Meter> soFar = made.get();
            if (soFar != null) {
                soFar.add(meter);
            }
        });
    }

    /** Runs the registration with a set that gains each meter as it is made. */
    void track(Consumer<Set<Meter>> registration) {
        Set<Meter> soFar = new HashSet<>();
        made.set(soFar);
        try {
            registration.accept(soFar);
        } finally {
            made.remove();
        }
    }
}
