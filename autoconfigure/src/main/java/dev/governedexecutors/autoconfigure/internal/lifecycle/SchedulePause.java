package dev.governedexecutors.autoconfigure.internal.lifecycle;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import java.util.stream.Stream;
import org.springframework.context.SmartLifecycle;

/**
 * Holds periodic tasks while the context is paused, as Spring's scheduler does, so that the jobs of a cached test
 * context do not run during other tests. It is apart from {@link PoolLifecycle}, which a pause must pass over.
 */
final class SchedulePause implements SmartLifecycle {
    private final PoolRegistry registry;
    private volatile boolean running;

    SchedulePause(PoolRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void start() {
        schedulersOf(registry).forEach(GovernedScheduler::resume);
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        schedulersOf(registry).forEach(GovernedScheduler::windDown);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PoolLifecycle.PHASE;
    }

    /** The scheduled pools that are this context's to hold. */
    static Stream<GovernedScheduler> schedulersOf(PoolRegistry registry) {
        return registry.hostedPools().stream()
                .filter(pool -> pool instanceof GovernedScheduler && registry.owns(pool))
                .map(GovernedScheduler.class::cast);
    }
}
