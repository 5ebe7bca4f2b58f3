package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The pools of one application context. Metrics, the endpoint and the drain find them here, whatever wraps a bean. */
public final class GovernedExecutors {
    private final Map<String, GovernedExecutor> pools = new ConcurrentSkipListMap<>();
    private final List<Consumer<GovernedExecutor>> watchers = new ArrayList<>();
    private final List<Consumer<GovernedExecutor>> leaving = new ArrayList<>();

    /** Every pool, in order of name. */
    public List<GovernedExecutor> pools() {
        return List.copyOf(pools.values());
    }

    /** The pool of that name. */
    public Optional<GovernedExecutor> find(String name) {
        return Optional.ofNullable(pools.get(name));
    }

    /** Tells the watcher of each pool once: those there are now, and those that come later. */
    public synchronized void watch(Consumer<GovernedExecutor> watcher) {
        watchers.add(watcher);
        pools.values().forEach(watcher);
    }

    /** As {@link #watch(Consumer)}, and tells of each pool that leaves, before another can take its name. */
    public synchronized void watch(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed) {
        leaving.add(removed);
        watch(added);
    }

    /** Adds a pool. */
    public synchronized void register(GovernedExecutor pool) {
        if (pools.putIfAbsent(pool.name(), pool) != null) {
            throw new IllegalArgumentException("There is already a pool named '" + pool.name() + "'.");
        }
        watchers.forEach(watcher -> watcher.accept(pool));
    }
}
