package dev.governedexecutors.autoconfigure.settings;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.Setting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;

/** {@code executors.defaults}, for pools that are made in code. {@link Declarations} reports what is wrong there. */
public final class PoolDefaults {
    private final Map<Setting, Object> settings;
    private final @Nullable List<String> taskDecorators;

    public PoolDefaults(ConfigurableEnvironment environment) {
        Section defaults = new Outline(new Sources(ConfigurationPropertySources.get(environment))).defaults();
        Values values = new Values(environment::resolveRequiredPlaceholders);
        settings = values.settings(defaults);
        new ShutdownPhase(environment).fitDefault(settings);
        taskDecorators = values.names(defaults, Keys.TASK_DECORATORS);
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
