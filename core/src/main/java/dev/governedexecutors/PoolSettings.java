package dev.governedexecutors;

import static dev.governedexecutors.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.governedexecutors.Setting.BLOCK_TIMEOUT;
import static dev.governedexecutors.Setting.CORE_SIZE;
import static dev.governedexecutors.Setting.DAEMON;
import static dev.governedexecutors.Setting.GROWTH;
import static dev.governedexecutors.Setting.KEEP_ALIVE;
import static dev.governedexecutors.Setting.KIND;
import static dev.governedexecutors.Setting.MAX_SIZE;
import static dev.governedexecutors.Setting.PRESTART;
import static dev.governedexecutors.Setting.PROPAGATE_CONTEXT;
import static dev.governedexecutors.Setting.QUEUE_CAPACITY;
import static dev.governedexecutors.Setting.REJECTION_POLICY;
import static dev.governedexecutors.Setting.SHUTDOWN_TIMEOUT;
import static dev.governedexecutors.Setting.THREAD_NAME_PREFIX;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/** A pool's settings, checked and with defaults filled in. {@link SettingsBuilder} says what each means. */
public final class PoolSettings {
    /** The time that never runs out, written {@code none} in configuration. */
    public static final Duration NONE = ChronoUnit.FOREVER.getDuration();

    private final String name;
    private final Map<Setting, Object> given = new EnumMap<>(Setting.class);

    /** Values that a live change left as they were, although they were not given. */
    private final Map<Setting, Object> kept = new EnumMap<>(Setting.class);

    PoolSettings(String name, Map<Setting, Object> given, Map<Setting, Object> kept) {
        this.kept.putAll(kept);
        this.name = name;
        this.given.putAll(given);
    }

    /** The value in force, of the setting's {@link Setting#type() type}. */
    public Object get(Setting setting) {
        Object value = given.getOrDefault(setting, kept.get(setting));
        return value != null ? value : setting.defaultIn(this);
    }

    /** Whether the value was given, for this pool or as a fallback, and is not the built-in default. */
    public boolean isSet(Setting setting) {
        return given.containsKey(setting);
    }

    /** The value in force as a person would write it, such as {@code 30s} or {@code caller-runs}. */
    public String text(Setting setting) {
        return Words.of(get(setting));
    }

    /**
     * What {@link GovernedExecutor#reconfigure} would make of these settings. Changes nothing.
     *
     * @throws InvalidSettingsException if it would refuse them
     */
    public PoolSettings changedBy(Consumer<SettingsBuilder<?>> change) {
        Reconfiguration builder = new Reconfiguration(this);
        change.accept(builder);
        return builder.settings();
    }

    static int threadsFor(int cpus, Duration wait, Duration compute) {
        double ratio = (double) NANOSECONDS.convert(wait) / (double) NANOSECONDS.convert(compute);
        return (int) Math.rint(cpus * (1 + ratio));
    }

    public String name() {
        return name;
    }

    public PoolKind kind() {
        return (PoolKind) get(KIND);
    }

    public int maxSize() {
        return (int) get(MAX_SIZE);
    }

    public int coreSize() {
        return (int) get(CORE_SIZE);
    }

    public Duration keepAlive() {
        return (Duration) get(KEEP_ALIVE);
    }

    public boolean allowCoreThreadTimeout() {
        return (boolean) get(ALLOW_CORE_THREAD_TIMEOUT);
    }

    public boolean prestart() {
        return (boolean) get(PRESTART);
    }

    public Growth growth() {
        return (Growth) get(GROWTH);
    }

    public int queueCapacity() {
        return (int) get(QUEUE_CAPACITY);
    }

    public RejectionPolicy rejectionPolicy() {
        return (RejectionPolicy) get(REJECTION_POLICY);
    }

    public Duration blockTimeout() {
        return (Duration) get(BLOCK_TIMEOUT);
    }

    public Duration shutdownTimeout() {
        return (Duration) get(SHUTDOWN_TIMEOUT);
    }

    public String threadNamePrefix() {
        return (String) get(THREAD_NAME_PREFIX);
    }

    public boolean daemon() {
        return (boolean) get(DAEMON);
    }

    public boolean propagateContext() {
        return (boolean) get(PROPAGATE_CONTEXT);
    }

    /** {@link #NONE} if there is none. */
    public Duration maxWait() {
        return (Duration) get(Setting.MAX_WAIT);
    }

    public boolean adaptive() {
        return (boolean) get(Setting.ADAPTIVE);
    }

    /** {@link #NONE} if there is none. */
    public Duration deadline() {
        return (Duration) get(Setting.DEADLINE);
    }

    /** {@link #NONE} if there is none. */
    public Duration runTimeout() {
        return (Duration) get(Setting.RUN_TIMEOUT);
    }

    /** Above 0 and up to 1, which is no cap. */
    public double tenantShare() {
        return (double) get(Setting.TENANT_SHARE);
    }

    /** Empty if there is none. */
    public String tenantMdcKey() {
        return (String) get(Setting.TENANT_MDC_KEY);
    }

    @Override
    public String toString() {
        return name + given;
    }
}
