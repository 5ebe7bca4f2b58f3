package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.spi.HostedPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pools of one application context: its own, and those that it shares with its parent. */
public final class PoolRegistry extends GovernedExecutors {
    private record Watcher(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed) {}

    private final Map<String, DeclaredPool> declared;
    private final Function<String, PoolBuilder> builders;
    private final @Nullable PoolRegistry parent;
    private final Map<String, HostedPool> pools = new ConcurrentSkipListMap<>();
    private final List<Watcher> watchers = new ArrayList<>();
    private volatile boolean closed;

    PoolRegistry(
            Map<String, DeclaredPool> declared, Function<String, PoolBuilder> builders, @Nullable PoolRegistry parent) {
        this.declared = declared;
        this.builders = builders;
        this.parent = parent;
    }

    @Override
    public PoolBuilder builder(String name) {
        checkOpen(name);
        return builders.apply(name);
    }

    @Override
    public List<GovernedExecutor> pools() {
        return Collections.unmodifiableList(hostedPools());
    }

    public List<HostedPool> hostedPools() {
        return pools.values().stream().filter(pool -> !pool.isTerminated()).toList();
    }

    @Override
    public Optional<GovernedExecutor> find(String name) {
        return Optional.ofNullable(hostedPool(name));
    }

    /** The state decides, since {@code close()} can return before the termination is announced. */
    public @Nullable HostedPool hostedPool(String name) {
        HostedPool pool = pools.get(name);
        return pool == null || pool.isTerminated() ? null : pool;
    }

    /** The parent context's pool, if it was declared just like this one. A child inherits its parent's settings. */
    @Nullable
    HostedPool inherited(DeclaredPool pool) {
        return parent != null && pool.isSameAs(parent.declared.get(pool.name()))
                ? parent.hostedPool(pool.name())
                : null;
    }

    /** Whether this context may stop the pool. */
    public boolean owns(HostedPool pool) {
        return parent == null || !pool.equals(parent.pools.get(pool.name()));
    }

    @Override
    public synchronized void watch(Consumer<GovernedExecutor> added, Consumer<GovernedExecutor> removed) {
        watchers.add(new Watcher(added, removed));
        pools.values().forEach(added);
    }

    /** Adds a pool whose name is known to be free. */
    synchronized void add(HostedPool pool) {
        pools.put(pool.name(), pool);
        watchers.forEach(watcher -> watcher.added().accept(pool));
    }

    /** Adds a pool if it has the name of a declared one that never started, and says whether it did. */
    synchronized boolean addInPlaceOfDeclared(HostedPool pool) {
        boolean vacant = declared.containsKey(pool.name()) && !pools.containsKey(pool.name());
        if (vacant) {
            add(pool);
        }
        return vacant;
    }

    @Override
    public synchronized void register(GovernedExecutor executor) {
        String name = executor.name();
        HostedPool holder = pools.get(name);
        // Whatever wraps a pool hands out that pool's own settings object.
        if (executor.isTerminated() || (holder != null && holder.settings() == executor.settings())) {
            return;
        }
        checkOpen(name);
        if (declared.containsKey(name)) {
            throw new IllegalArgumentException("There is already a pool named '" + name
                    + "', under executors.pools. Use that one, or choose another name.");
        }
        HostedPool pool = ExecutorUnwrapper.poolBehind(executor);
        if (pool == null) {
            throw new IllegalArgumentException(
                    "Pool '" + name + "' did not come from a builder. Register the pool itself, and not a wrapper.");
        }
        if (holder != null) {
            if (!holder.isTerminated()) {
                throw new IllegalArgumentException(
                        "There is already a pool named '" + name + "'. Close it first, or choose another name.");
            }
            remove(holder);
        }
        add(pool);
        pool.termination().thenRunAsync(() -> remove(pool), Runnable::run);
    }

    private void checkOpen(String name) {
        if (closed) {
            throw new IllegalStateException("Pool '" + name + "' cannot start: the application context has closed.");
        }
    }

    /** Takes no more pools, and gives those that are this context's to stop. */
    public synchronized List<HostedPool> seal() {
        closed = true;
        return hostedPools().stream().filter(this::owns).toList();
    }

    private synchronized void remove(HostedPool pool) {
        if (pools.remove(pool.name(), pool)) {
            watchers.forEach(watcher -> watcher.removed().accept(pool));
        }
    }
}
