package dev.governedexecutors.autoconfigure.internal.refresh;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.InvalidSettingsException;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.PoolDefaults;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.ConfigurableEnvironment;

/** Binds the settings afresh after a refresh, checks them for all pools, and only then changes any. */
final class PoolRefresh implements ApplicationListener<EnvironmentChangeEvent> {
    private static final Logger log = LoggerFactory.getLogger(PoolRefresh.class);

    private final Declarations started;
    private final ConnectionBudget budget;
    private final SettingOrigins origins;
    private final PoolDefaults defaults;
    private final Supplier<ConfigurableEnvironment> environment;
    private final Map<String, Followed> followed = new ConcurrentHashMap<>();

    /** A declared pool, and what the last declaration that was applied gave it. */
    private record Followed(GovernedExecutor pool, PoolSettings declared) {}

    PoolRefresh(
            Declarations started,
            ConnectionBudget budget,
            SettingOrigins origins,
            PoolDefaults defaults,
            Supplier<ConfigurableEnvironment> environment) {
        this.started = started;
        this.budget = budget;
        this.origins = origins;
        this.defaults = defaults;
        this.environment = environment;
    }

    void follow(GovernedExecutor pool) {
        DeclaredPool declared = started.pools().get(pool.name());
        if (declared != null) {
            // Not the settings in force, which a bean may have changed already.
            followed.put(pool.name(), new Followed(pool, budget.settingsOf(declared, started)));
        }
    }

    void forget(GovernedExecutor pool) {
        followed.remove(pool.name());
    }

    @Override
    public synchronized void onApplicationEvent(EnvironmentChangeEvent event) {
        try {
            refresh(Declarations.bind(environment.get()));
        } catch (WrongSettingsException wrong) {
            log.error("A refresh was refused, and every pool keeps its settings. {}", wrong.getMessage());
        }
    }

    private void refresh(Declarations fresh) {
        WrongSettingsException.throwIfAny(fresh.faults());
        Restarts restarts = new Restarts(started, fresh);
        List<PoolChange> changes = new ArrayList<>();
        for (DeclaredPool declared : fresh.pools().values()) {
            Followed running = followed.get(declared.name());
            if (running != null) {
                PoolSettings after = budget.settingsOf(declared, fresh);
                restarts.compare(declared, running.pool().settings(), after);
                if (after.kind() == running.declared().kind()) {
                    changes.add(new PoolChange(running.pool(), declared, running.declared(), after));
                }
            }
        }
        Map<String, Integer> growth = new HashMap<>();
        Map<String, Integer> sizes = new HashMap<>();
        List<SettingFault> faults = new ArrayList<>();
        for (PoolChange change : changes) {
            PoolSettings inForce = change.pool().settings();
            try {
                int size = inForce.changedBy(change::applyTo).maxSize();
                sizes.put(inForce.name(), size);
                growth.put(inForce.name(), size - inForce.maxSize());
            } catch (InvalidSettingsException conflict) {
                conflict.faults()
                        .forEach(fault -> faults.add(fresh.fault(
                                change.declared().property(fault.setting().key()),
                                fault.problem() + ", counting the settings that the running pool keeps",
                                fault.fix())));
            }
        }
        WrongSettingsException.throwIfAny(faults);
        // Shrinks first, so that the sizes never add up to more connections than there are.
        changes.sort(Comparator.comparingInt(
                change -> growth.getOrDefault(change.pool().name(), 0)));
        budget.changeTogether(fresh, sizes, () -> changes.forEach(this::apply));
        defaults.follow(fresh);
        if (!restarts.lines().isEmpty()) {
            log.warn("Part of a refresh needs a restart:\n  {}", String.join("\n  ", restarts.lines()));
        }
    }

    private void apply(PoolChange change) {
        GovernedExecutor pool = change.pool();
        try {
            if (!change.changed().isEmpty()) {
                pool.reconfigure(change::applyTo);
            }
        } catch (IllegalArgumentException overtaken) {
            log.error(
                    "Pool '{}' was changed by hand during a refresh, which it now refuses. Refresh again. {}",
                    pool.name(),
                    overtaken.getMessage());
            return;
        }
        followed.replace(pool.name(), new Followed(pool, change.after()));
        origins.note(change.after(), change.declared(), pool.settings());
    }
}
