package dev.governedexecutors.autoconfigure.internal.metrics;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the meters of every pool, present and future, in a registry until it leaves or the context closes. */
final class PoolMetrics implements MeterBinder, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(PoolMetrics.class);

    // A registry that pushes does not tell its step, and sends a count up to two steps after it has read it.
    private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final int KEPT_READS = 6;

    private final GovernedExecutors executors;
    private final DistributionProbe probe;
    private final List<Binding> bindings = new CopyOnWriteArrayList<>();

    PoolMetrics(GovernedExecutors executors, DistributionProbe probe) {
        this.executors = executors;
        this.probe = probe;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Binding binding = new Binding(new MeterRegistrar(registry));
        bindings.add(binding);
        executors.watch(binding::add, binding::leave);
    }

    @Override
    public void close() {
        bindings.forEach(Binding::close);
    }

    private record Closed(long at, AtomicInteger reads) {}

    /** The pools in one registry. */
    private final class Binding {
        private final MeterRegistrar registrar;
        private final Map<String, PoolMeters> byName = new HashMap<>();
        private final Map<String, Closed> closedPools = new HashMap<>();
        private boolean closed;

        Binding(MeterRegistrar registrar) {
            this.registrar = registrar;
        }

        synchronized void add(GovernedExecutor pool) {
            String name = pool.name();
            PoolMeters earlier = byName.get(name);
            try {
                if (earlier != null) {
                    closedPools.remove(name);
                    earlier.continueWith(pool);
                } else if (!closed) {
                    PoolMeters meters = new PoolMeters(pool, registrar, probe, () -> readAfterClose(name));
                    byName.put(name, meters);
                    meters.register(pool);
                }
            } catch (IllegalArgumentException clash) {
                log.warn(
                        "Pool '{}' lacks metrics, probably because another executor reports under that name. {}",
                        name,
                        clash.getMessage());
            }
        }

        synchronized void leave(GovernedExecutor pool) {
            PoolMeters meters = byName.get(pool.name());
            if (meters != null && registrar.pushes()) {
                meters.freeze();
                closedPools.put(pool.name(), new Closed(now(), new AtomicInteger()));
            } else {
                remove(pool.name());
            }
        }

        private synchronized void readAfterClose(String name) {
            Closed pool = closedPools.get(name);
            if (pool != null && pool.reads().incrementAndGet() > KEPT_READS && now() - pool.at() > KEPT_NANOS) {
                remove(name);
            }
        }

        private long now() {
            return registrar.registry().config().clock().monotonicTime();
        }

        private void remove(String name) {
            closedPools.remove(name);
            PoolMeters meters = byName.remove(name);
            if (meters != null) {
                meters.remove();
            }
        }

        synchronized void close() {
            closed = true;
            List.copyOf(byName.keySet()).forEach(this::remove);
        }
    }
}
