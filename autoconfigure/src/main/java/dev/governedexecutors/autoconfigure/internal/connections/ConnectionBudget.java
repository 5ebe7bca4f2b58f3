package dev.governedexecutors.autoconfigure.internal.connections;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Keeps {@code limited-by} true while pools change. Applications do not need this.
 *
 * <p>A pool holds its own lock when it asks here, so nothing under this monitor may reconfigure a pool. A change to
 * several pools therefore reserves its sizes first, and makes them afterwards.
 */
public final class ConnectionBudget {
    private final GovernedExecutors executors;
    private final ConfigurableListableBeanFactory beans;
    private final Map<String, Integer> reserved = new HashMap<>();
    private Map<String, DeclaredPool> pools;
    private ConnectionLimits limits;

    public ConnectionBudget(
            Declarations declarations, GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        this.executors = executors;
        this.beans = beans;
        this.pools = declarations.pools();
        this.limits = new ConnectionLimits(declarations, beans);
    }

    /** The settings that a declaration gives, with a size from its connections if it has none of its own. */
    public PoolSettings settingsOf(DeclaredPool pool, Declarations declarations) {
        return new ConnectionLimits(declarations, beans).builder(pool).settings();
    }

    /** Applies one pool's change if the connections allow it. A shrink is always allowed: it can only help. */
    public synchronized void change(PoolSettings after, Runnable apply) {
        String name = after.name();
        DeclaredPool pool = pools.get(name);
        if (pool != null && pool.limitedBy() != null && after.maxSize() > claimed(name)) {
            List<SettingFault> faults = limits.faults(
                    limits.sharingWith(pool, pools.values()),
                    each -> each.equals(name) ? after.maxSize() : claimed(each));
            if (!faults.isEmpty()) {
                throw new IllegalArgumentException(
                        faults.stream().map(SettingFault::toString).collect(Collectors.joining("\n")));
            }
        }
        apply.run();
    }

    /**
     * Checks new sizes and new declarations together, and keeps those sizes from other pools while they are made. One
     * caller at a time.
     *
     * @throws WrongSettingsException if they do not fit, and then {@code apply} has not run
     */
    public void changeTogether(Declarations fresh, Map<String, Integer> sizes, Runnable apply) {
        reserve(fresh, sizes);
        try {
            apply.run();
        } finally {
            synchronized (this) {
                reserved.clear();
            }
        }
    }

    private synchronized void reserve(Declarations fresh, Map<String, Integer> sizes) {
        // A pool that is no longer declared still runs, and still takes connections.
        Map<String, DeclaredPool> running = new LinkedHashMap<>(pools);
        running.replaceAll((name, before) -> fresh.pools().getOrDefault(name, before));
        ConnectionLimits next = new ConnectionLimits(fresh, beans);
        List<SettingFault> faults = next.faults(running.values(), name -> sizes.getOrDefault(name, claimed(name)));
        WrongSettingsException.throwIfAny(faults);
        pools = running;
        limits = next;
        reserved.putAll(sizes);
    }

    /** A pool that has not started claims nothing yet; start-up checks it. */
    private int claimed(String name) {
        int size = executors.find(name).map(pool -> pool.settings().maxSize()).orElse(0);
        return Math.max(size, reserved.getOrDefault(name, 0));
    }
}
