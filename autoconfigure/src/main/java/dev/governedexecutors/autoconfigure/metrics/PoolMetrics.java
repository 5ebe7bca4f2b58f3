package dev.governedexecutors.autoconfigure.metrics;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;

/** Keeps the meters of every pool, present and future, in a registry until the context closes. */
final class PoolMetrics implements MeterBinder, AutoCloseable {
    private final GovernedExecutors executors;
    private final DistributionProbe probe;
    private final List<PoolMeters> bound = new ArrayList<>();
    private boolean closed;

    PoolMetrics(GovernedExecutors executors, DistributionProbe probe) {
        this.executors = executors;
        this.probe = probe;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        executors.watch(pool -> bind(pool, registry));
    }

    private synchronized void bind(GovernedExecutor pool, MeterRegistry registry) {
        if (!closed) {
            bound.add(new PoolMeters(pool, registry, probe));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        bound.forEach(PoolMeters::remove);
        bound.clear();
    }
}
