package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.Setting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code executors.defaults}, for pools that are made in code. {@link Declarations} reports what is wrong there. */
public final class PoolDefaults {
    private volatile Map<Setting, Object> settings;
    private final @Nullable List<String> taskDecorators;

    public PoolDefaults(Declarations declarations) {
        settings = declarations.defaults().values();
        taskDecorators = declarations.defaultDecorators();
    }

    /** Takes the defaults of a refresh that was accepted. The decorators need a restart, as a declared pool's do. */
    public void follow(Declarations fresh) {
        settings = fresh.defaults().values();
    }

    /** A fresh builder that holds the defaults as fallbacks. */
    public PoolBuilder builder(String name) {
        PoolBuilder builder = GovernedExecutor.builder(name);
        settings.forEach(builder::fallback);
        return builder;
    }

    /** The names of the {@code TaskDecorator} beans to apply, or null for all. */
    public @Nullable List<String> taskDecorators() {
        return taskDecorators;
    }
}
