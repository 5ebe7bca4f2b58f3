package dev.governedexecutors.autoconfigure.metrics;

import dev.governedexecutors.GovernedExecutor;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.springframework.boot.autoconfigure.preinitialize.BackgroundPreinitializer;

/**
 * Most of what the first pool adds to start-up is loading classes. This has Boot 4 do that on its background thread, by
 * building a pool that starts no thread, and its meters.
 */
final class PoolPreinitializer implements BackgroundPreinitializer {
    @Override
    public void preinitialize() {
        try (GovernedExecutor pool = GovernedExecutor.builder("preinitialized").build()) {
            Meters.bind(pool);
        }
    }

    /** Apart, since Micrometer may be absent. Boot ignores what a preinitializer throws, but not a failure to load it. */
    private static final class Meters {
        static void bind(GovernedExecutor pool) {
            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            NewMeters newMeters = new NewMeters();
            newMeters.listenTo(registry);
            newMeters.track(made -> new PoolMeters(pool, registry, new DistributionProbe(), made).remove());
        }
    }
}
