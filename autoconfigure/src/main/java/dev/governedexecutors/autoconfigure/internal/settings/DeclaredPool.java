package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.InvalidSettingsException;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pool under {@code executors.pools}, with the defaults behind it. */
public final class DeclaredPool {
    private final String name;
    private final Layer own;
    private final Layer defaults;
    private final PoolKind kind;
    private final boolean valid;

    /** A section and the values that could be read from it. */
    record Layer(
            Section section,
            Map<Setting, Object> values,
            @Nullable List<String> taskDecorators,
            @Nullable String deadlineHeader,
            @Nullable String limitedBy) {
        boolean isUnreadable(Setting setting) {
            return section.has(setting.key()) && !values.containsKey(setting);
        }
    }

    /** Has core check the values, and reports each fault to the section that gave the value. */
    DeclaredPool(String name, Layer own, Layer defaults) {
        this.name = name;
        this.own = own;
        this.defaults = defaults;
        this.kind = kind(own, defaults);
        check(own, defaults);
        checkSuitsKind(own, kind);
        valid = own.section().faults().isEmpty() && defaults.section().faults().isEmpty();
    }

    /** Core says whether a default kind suits the pool. Where it finds faults, the kind is taken as written. */
    private static PoolKind kind(Layer own, Layer defaults) {
        try {
            return builder("any", own.values(), defaults.values()).settings().kind();
        } catch (InvalidSettingsException invalid) {
            return (PoolKind) own.values()
                    .getOrDefault(Setting.KIND, defaults.values().getOrDefault(Setting.KIND, PoolKind.PLATFORM));
        }
    }

    /** The keys that core does not know. One from the defaults passes over a pool that it does not suit. */
    private static void checkSuitsKind(Layer own, PoolKind kind) {
        if (kind == PoolKind.SCHEDULED && own.deadlineHeader() != null) {
            own.section()
                    .report(
                            Keys.DEADLINE_HEADER,
                            "is set, but a scheduled pool has no deadlines",
                            "Remove it, or use another kind.");
        }
        if (kind == PoolKind.FORK_JOIN && own.limitedBy() != null) {
            own.section()
                    .report(
                            Keys.LIMITED_BY,
                            "is set, but a fork-join pool can run forks on up to twice max-size threads",
                            "Remove it, or use kind platform or virtual for work that holds connections.");
        }
    }

    private static void check(Layer own, Layer defaults) {
        for (InvalidSettingsException.Fault fault : faults(own.values(), defaults.values())) {
            // The defaults' faults are reported once, not for each pool. Skip conflicts with a value that failed to
            // parse: they come from its default, not from what the user wrote.
            if (own.values().containsKey(fault.setting())
                    && Arrays.stream(Setting.values())
                            .filter(other -> own.isUnreadable(other) || defaults.isUnreadable(other))
                            .noneMatch(other -> fault.problem().contains(other.key()))) {
                own.section().report(fault.setting().key(), fault.problem(), fault.fix());
            }
        }
    }

    /** What core finds wrong. No rule depends on the name, which may itself be wrong. */
    static List<InvalidSettingsException.Fault> faults(Map<Setting, Object> given, Map<Setting, Object> fallbacks) {
        try {
            builder("any", given, fallbacks).settings();
            return List.of();
        } catch (InvalidSettingsException invalid) {
            return invalid.faults();
        }
    }

    private static PoolBuilder builder(String name, Map<Setting, Object> given, Map<Setting, Object> fallbacks) {
        PoolBuilder builder = GovernedExecutor.builder(name);
        given.forEach(builder::set);
        fallbacks.forEach(builder::fallback);
        return builder;
    }

    /** A fresh builder that holds the pool's own values, and the defaults as fallbacks. */
    public PoolBuilder builder() {
        return builder(name, own.values(), defaults.values());
    }

    /** Whether that declaration, which may be another context's, gives the same pool. */
    public boolean isSameAs(@Nullable DeclaredPool other) {
        return other != null && meaning().equals(other.meaning());
    }

    private List<@Nullable Object> meaning() {
        return Arrays.asList(own.values(), defaults.values(), taskDecorators(), deadlineHeader(), limitedBy());
    }

    /** The name as the user wrote it. */
    public String name() {
        return name;
    }

    /** What the tasks run on. */
    public PoolKind kind() {
        return kind;
    }

    /** Whether its size comes from something that was written, and not from the built-in default. */
    boolean statesItsSize() {
        PoolSettings settings = builder().settings();
        return limitedBy() != null
                || settings.coreSize() > 0
                || Stream.of(Setting.MAX_SIZE, Setting.SIZING_COMPUTE_TIME).anyMatch(settings::isSet);
    }

    boolean kindIsReadable() {
        return !giving(Setting.KIND.key()).isUnreadable(Setting.KIND);
    }

    /** {@code executors.pools.<name>}. */
    public String property() {
        return own.section().property();
    }

    /** The property that gives a key its value: the one under {@code executors.defaults} if only they set it. */
    public String property(String key) {
        return giving(key).section().property(key);
    }

    /** Whether the pool, and the defaults behind it, are free of faults. */
    public boolean valid() {
        return valid;
    }

    /** The names of the {@code TaskDecorator} beans to apply, or null for all. */
    public @Nullable List<String> taskDecorators() {
        return giving(Keys.TASK_DECORATORS).taskDecorators();
    }

    /** The request header that can shorten a task's deadline, or null. */
    public @Nullable String deadlineHeader() {
        return kind == PoolKind.SCHEDULED ? null : giving(Keys.DEADLINE_HEADER).deadlineHeader();
    }

    /** The name of the {@code DataSource} bean whose connections the tasks use, or null. */
    public @Nullable String limitedBy() {
        return kind == PoolKind.FORK_JOIN ? null : giving(Keys.LIMITED_BY).limitedBy();
    }

    /** Where the value of a setting that is set comes from; null if nobody wrote it. */
    @Nullable
    String origin(Setting setting) {
        Layer layer = giving(setting.key());
        if (!layer.section().has(setting.key())) {
            return setting == Setting.MAX_SIZE && limitedBy() != null ? Keys.LIMITED_BY + " " + limitedBy() : null;
        }
        String written = layer.section().origin(setting.key());
        return own.section().has(setting.key()) ? written : layer.section().property() + " (" + written + ")";
    }

    private Layer giving(String key) {
        return !own.section().has(key) && defaults.section().has(key) ? defaults : own;
    }
}
