package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedScheduler;
import java.util.stream.Stream;
import org.springframework.context.SmartLifecycle;

/**
 * Holds periodic tasks while the context is paused, as Spring's scheduler does, so that the jobs of a cached test
 * context do not run during other tests. It is apart from {@link PoolLifecycle}, which a pause must pass over.
 */
final class SchedulePause implements SmartLifecycle {
    private final GovernedExecutors executors;
    private volatile boolean running;

    SchedulePause(GovernedExecutors executors) {
        this.executors = executors;
    }

    @Override
    public void start() {
        schedulers().forEach(GovernedScheduler::resume);
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        schedulers().forEach(GovernedScheduler::windDown);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PoolLifecycle.PHASE;
    }

    private Stream<GovernedScheduler> schedulers() {
        return executors.pools().stream()
                .filter(GovernedScheduler.class::isInstance)
                .map(GovernedScheduler.class::cast);
    }
}
