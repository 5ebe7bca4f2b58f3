package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The pools of one application context. Metrics, the endpoint and the drain find them here, whatever wraps a bean. */
public final class GovernedExecutors {
    private record Watcher(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed) {}

    private final Set<String> declared;
    private final Function<String, PoolBuilder> builders;
    private final Map<String, GovernedExecutor> pools = new ConcurrentSkipListMap<>();
    private final List<Watcher> watchers = new ArrayList<>();
    private volatile boolean closed;

    GovernedExecutors(Set<String> declared, Function<String, PoolBuilder> builders) {
        this.declared = declared;
        this.builders = builders;
    }

    /**
     * Starts to describe a pool that is governed like a declared one: it has {@code executors.defaults}, the context
     * and the decorators, and joins the metrics, the endpoint and the drain until it terminates. Its {@code build()}
     * throws an {@link IllegalArgumentException} if the name is in use.
     */
    public PoolBuilder builder(String name) {
        checkOpen(name);
        return builders.apply(name);
    }

    /** Every pool, in order of name. */
    public List<GovernedExecutor> pools() {
        return pools.values().stream().filter(this::stays).toList();
    }

    /** The pool of that name. */
    public Optional<GovernedExecutor> find(String name) {
        return Optional.ofNullable(pools.get(name)).filter(this::stays);
    }

    /**
     * For integrations: tells of each pool once, those there are now and those that come later, and of each that leaves
     * before another takes its name. Neither callback may block.
     */
    public synchronized void watch(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed) {
        watchers.add(new Watcher(added, removed));
        pools.values().forEach(added);
    }

    /** Adds a pool whose name is known to be free. */
    synchronized void add(GovernedExecutor pool) {
        pools.put(pool.name(), pool);
        watchers.forEach(watcher -> watcher.added().accept(pool));
    }

    /** Adds a pool if it has the name of a declared one that never started, and says whether it did. */
    synchronized boolean fillVacancy(GovernedExecutor pool) {
        boolean vacant = declared.contains(pool.name()) && !pools.containsKey(pool.name());
        if (vacant) {
            add(pool);
        }
        return vacant;
    }

    /**
     * Adds a pool that was built elsewhere to the metrics, the endpoint and the drain, unless it is here already.
     *
     * @throws IllegalArgumentException if another pool has its name
     */
    public synchronized void register(GovernedExecutor pool) {
        String name = pool.name();
        GovernedExecutor holder = pools.get(name);
        // Whatever wraps a pool hands out that pool's own settings object.
        if (pool.isTerminated() || (holder != null && holder.settings() == pool.settings())) {
            return;
        }
        checkOpen(name);
        if (declared.contains(name)) {
            throw new IllegalArgumentException("There is already a pool named '" + name
                    + "', under executors.pools. Use that one, or choose another name.");
        }
        if (holder != null) {
            if (stays(holder)) {
                throw new IllegalArgumentException(
                        "There is already a pool named '" + name + "'. Close it first, or choose another name.");
            }
            remove(holder);
        }
        add(pool);
        pool.termination().thenRun(() -> remove(pool));
    }

    private void checkOpen(String name) {
        if (closed) {
            throw new IllegalStateException("Pool '" + name + "' cannot start: the application context has closed.");
        }
    }

    /** Takes no more pools, and gives those there are. */
    synchronized List<GovernedExecutor> seal() {
        closed = true;
        return pools();
    }

    /**
     * A declared pool stays, since its termination is a fault to be seen. For another the state decides, since {@code
     * close()} can return before the termination is announced.
     */
    private boolean stays(GovernedExecutor pool) {
        return declared.contains(pool.name()) || !pool.isTerminated();
    }

    private synchronized void remove(GovernedExecutor pool) {
        if (pools.remove(pool.name(), pool)) {
            watchers.forEach(watcher -> watcher.removed().accept(pool));
        }
    }
}
