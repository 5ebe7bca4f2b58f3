package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool.Layer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyCaching;
import org.springframework.boot.context.properties.source.ConfigurationPropertyCaching.CacheOverride;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;

/** Everything under {@code executors}, as an environment held it at one moment, and all that is wrong with it. */
public final class Declarations {
    /** By file, then by line: of two line numbers the shorter is the lower. */
    private static final Comparator<String> READING_ORDER = Comparator.<String, String>comparing(
                    origin -> origin.replaceFirst(":[0-9]+$", ""))
            .thenComparingInt(String::length)
            .thenComparing(Comparator.naturalOrder());

    private final Map<String, DeclaredPool> pools = new LinkedHashMap<>();
    private final Map<String, String> origins = new HashMap<>();
    private final @Nullable String defaultPool;
    private final @Nullable String defaultScheduler;
    private final boolean enabled;
    private final boolean writable;
    private final boolean inline;
    private final boolean observes;
    private final ExecutorsProperties.Ungoverned ungoverned;
    private final Layer defaults;
    private final List<RequestRule> requests;
    private final List<SettingFault> warnings;
    private final List<SettingFault> faults;

    private Declarations(PropertyTree tree, Values values) {
        defaults = read(tree.defaults(), values);
        DeclaredPool.faults(Map.of(), defaults.values())
                .forEach(fault -> defaults.section().report(fault.setting().key(), fault.problem(), fault.fix()));
        for (PropertyTree.Pool pool : tree.pools()) {
            origins.put(pool.section().property(), pool.first().origin());
            pools.put(pool.name(), new DeclaredPool(pool.name(), read(pool.section(), values), defaults));
        }
        enabled = !Boolean.FALSE.equals(values.read(tree.general(), Keys.ENABLED, Boolean.class, false));
        ungoverned = values.read(tree.general(), Keys.UNGOVERNED, ExecutorsProperties.Ungoverned.class, false)
                        instanceof ExecutorsProperties.Ungoverned mode
                ? mode
                : ExecutorsProperties.Ungoverned.WARN;
        writable = Boolean.TRUE.equals(values.read(tree.general(), Keys.WRITABLE, Boolean.class, false));
        inline = Boolean.TRUE.equals(values.read(tree.general(), Keys.INLINE, Boolean.class, false));
        observes = !Boolean.FALSE.equals(values.read(tree.general(), Keys.OBSERVE, Boolean.class, false));
        defaultPool = findPool(Keys.DEFAULT_POOL, tree, values);
        defaultScheduler = findPool(Keys.DEFAULT_SCHEDULER, tree, values);
        checkKindsOfDefaults(tree.general());
        requests = new RuleReader(tree, values, pools, defaultPool).read();
        noteOrigins(tree.general(), Keys.GENERAL);
        warnings = tree.likelyMisspelt();
        faults = tree.faults().stream()
                .distinct()
                .sorted(Comparator.comparing(fault -> Objects.toString(fault.origin(), ""), READING_ORDER))
                .toList();
    }

    /** Reads the environment afresh. Wrong settings do not throw: they are in {@link #faults()}. */
    public static Declarations bind(ConfigurableEnvironment environment) {
        Iterable<ConfigurationPropertySource> sources = ConfigurationPropertySources.get(environment);
        // Without the override, Boot lists a mutable source's names again for each look-up.
        CacheOverride cache = ConfigurationPropertyCaching.get(sources).override();
        try (cache) {
            List<ConfigurationPropertySource> listed = new ArrayList<>();
            sources.forEach(listed::add);
            PropertyTree tree = new PropertyTree(PropertyNames.in(listed));
            return new Declarations(
                    tree,
                    new Values(new SectionBinder(listed, tree.sections(), environment::resolveRequiredPlaceholders)));
        }
    }

    private Layer read(Section section, Values values) {
        Layer layer = new Layer(
                section,
                values.settings(section),
                values.names(section, Keys.TASK_DECORATORS),
                values.headerName(section, Keys.DEADLINE_HEADER),
                values.name(section, Keys.LIMITED_BY));
        noteOrigins(section, Keys.OF_POOL);
        return layer;
    }

    private void noteOrigins(Section section, List<String> keys) {
        for (String key : keys) {
            String origin = section.origin(key);
            if (origin != null) {
                origins.put(section.property(key), origin);
            }
        }
    }

    private @Nullable String findPool(String key, PropertyTree tree, Values values) {
        if (!(values.read(tree.general(), key, String.class, false) instanceof String name)) {
            return null;
        }
        PropertyTree.Pool pool = tree.find(name);
        if (pool != null) {
            return pool.name();
        }
        String fix = Suggestions.forPool(name, pools.keySet());
        tree.general().report(key, "is '" + name + "', but no pool has that name", fix);
        return null;
    }

    private void checkKindsOfDefaults(Section general) {
        DeclaredPool executor = pools.get(defaultPool);
        if (executor != null && executor.kind() == PoolKind.SCHEDULED) {
            general.report(
                    Keys.DEFAULT_POOL,
                    "is '" + defaultPool + "', a scheduled pool, which would then be injected as a scheduler too",
                    "Name a pool of another kind. For plain @Scheduled, set executors.default-scheduler.");
        }
        DeclaredPool scheduler = pools.get(defaultScheduler);
        if (scheduler != null && scheduler.kindIsReadable() && scheduler.kind() != PoolKind.SCHEDULED) {
            general.report(
                    Keys.DEFAULT_SCHEDULER,
                    "is '" + defaultScheduler + "', which is a " + scheduler.kind() + " pool",
                    "Set " + scheduler.property() + ".kind to scheduled, or name a pool of that kind.");
        }
    }

    /** The pools by name as the user wrote it, those with faults included. */
    public Map<String, DeclaredPool> pools() {
        return Collections.unmodifiableMap(pools);
    }

    /** The key in {@link #pools()} of the pool that {@code default-pool} names, or null. */
    public @Nullable String defaultPool() {
        return defaultPool;
    }

    /** The key in {@link #pools()} of the pool that {@code default-scheduler} names, or null. */
    public @Nullable String defaultScheduler() {
        return defaultScheduler;
    }

    /** The keys in {@link #pools()} of the scheduled pools. */
    public List<String> schedulers() {
        return pools.values().stream()
                .filter(pool -> pool.kind() == PoolKind.SCHEDULED)
                .map(DeclaredPool::name)
                .toList();
    }

    /** The rules under {@code executors.requests}, in order. */
    public List<RequestRule> requests() {
        return requests;
    }

    public boolean enabled() {
        return enabled;
    }

    /** The names in {@code executors.defaults.task-decorators}, or null. */
    public @Nullable List<String> defaultDecorators() {
        return defaults.taskDecorators();
    }

    /** Whether the endpoint may change a pool. */
    public boolean endpointIsWritable() {
        return writable;
    }

    /** Whether each task runs on its caller. */
    public boolean inline() {
        return inline;
    }

    /** Whether the pools of other libraries are observed. */
    public boolean observes() {
        return observes;
    }

    public ExecutorsProperties.Ungoverned ungoverned() {
        return ungoverned;
    }

    /** Logs what is allowed, but is probably not what its author meant. */
    public void logWarnings() {
        warnings.forEach(warning -> LoggerFactory.getLogger(Declarations.class).warn("{}", warning));
    }

    Layer defaults() {
        return defaults;
    }

    /** Every fault, by file and line. */
    public List<SettingFault> faults() {
        return faults;
    }

    /**
     * Words a fault that was found elsewhere, adding where the property was written.
     *
     * @param property {@code executors.default-pool}, or what a {@link DeclaredPool} gives as a property
     */
    public SettingFault fault(String property, String problem, String fix) {
        return new SettingFault(property, origins.get(property), problem, fix);
    }
}
