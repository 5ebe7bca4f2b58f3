package dev.governedexecutors.autoconfigure.metrics;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the meters of every pool, present and future, in a registry until it leaves or the context closes. */
final class PoolMetrics implements MeterBinder, AutoCloseable {
    private final GovernedExecutors executors;
    private final DistributionProbe probe;
    private final Map<String, List<PoolMeters>> bound = new HashMap<>();
    private final NewMeters newMeters = new NewMeters();
    private boolean closed;

    PoolMetrics(GovernedExecutors executors, DistributionProbe probe) {
        this.executors = executors;
        this.probe = probe;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        newMeters.listenTo(registry);
        executors.watch(pool -> bind(pool, registry), this::unbind);
    }

    private synchronized void bind(GovernedExecutor pool, MeterRegistry registry) {
        if (!closed) {
            List<PoolMeters> meters = bound.computeIfAbsent(pool.name(), unused -> new ArrayList<>());
            newMeters.track(made -> meters.add(new PoolMeters(pool, registry, probe, made)));
        }
    }

    /** Frees the name: a registry would give a later pool the meters of this one. */
    private synchronized void unbind(GovernedExecutor pool) {
        List<PoolMeters> meters = bound.remove(pool.name());
        if (meters != null) {
            meters.forEach(PoolMeters::remove);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        bound.values().forEach(meters -> meters.forEach(PoolMeters::remove));
        bound.clear();
    }
}
