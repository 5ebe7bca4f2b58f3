package dev.governedexecutors;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * One method a setting. Values are checked together, by {@link #settings()}. Not thread-safe.
 *
 * @param <B> the builder that each method returns
 */
public abstract class SettingsBuilder<B extends SettingsBuilder<B>> {
    private final String name;
    private final Map<Setting, Object> given = new EnumMap<>(Setting.class);
    private final Map<Setting, Object> fallbacks = new EnumMap<>(Setting.class);

    SettingsBuilder(String name) {
        this.name = Objects.requireNonNull(name, "name");
    }

    abstract B self();

    /** Gives a setting by key. The value must be of its {@link Setting#type() type}. */
    public B set(Setting setting, Object value) {
        return put(given, setting, value);
    }

    /** Gives a value that applies only if this pool does not set the setting and the value suits its other settings. */
    public B fallback(Setting setting, Object value) {
        return put(fallbacks, setting, value);
    }

    /** Returns a setting to its default. */
    public B unset(Setting setting) {
        given.remove(setting);
        fallbacks.remove(setting);
        return self();
    }

    private B put(Map<Setting, Object> values, Setting setting, Object value) {
        values.put(setting, setting.type().cast(Objects.requireNonNull(value, setting.key())));
        return self();
    }

    /**
     * Checks the settings, without building a pool.
     *
     * @throws InvalidSettingsException with every fault
     */
    public PoolSettings settings() {
        return SettingRules.resolve(name, given, fallbacks, kept());
    }

    /** Values that take the place of defaults. */
    Map<Setting, Object> kept() {
        return Map.of();
    }

    /** What the tasks run on. The default is {@code platform}. */
    public B kind(PoolKind kind) {
        return set(Setting.KIND, kind);
    }

    /** The most tasks running at once. The default is {@code core-size} if that is above 0, else 8; for fork-join, the CPUs. */
    public B maxSize(int maxSize) {
        return set(Setting.MAX_SIZE, maxSize);
    }

    /** Threads kept when idle. The default is 0. */
    public B coreSize(int coreSize) {
        return set(Setting.CORE_SIZE, coreSize);
    }

    /** Idle time before a thread above {@code core-size} ends. The default is 60 s. */
    public B keepAlive(Duration keepAlive) {
        return set(Setting.KEEP_ALIVE, keepAlive);
    }

    /** Whether core threads end after {@code keep-alive} too. The default is false. */
    public B allowCoreThreadTimeout(boolean allowCoreThreadTimeout) {
        return set(Setting.ALLOW_CORE_THREAD_TIMEOUT, allowCoreThreadTimeout);
    }

    /** Whether the core threads start with the pool. The default is false. */
    public B prestart(boolean prestart) {
        return set(Setting.PRESTART, prestart);
    }

    /** Whether threads or the queue fill first. The default is {@code threads-first}. */
    public B growth(Growth growth) {
        return set(Setting.GROWTH, growth);
    }

    /** The most tasks waiting; 0 is a direct hand-off. The default is 100; for a scheduler, 10,000. */
    public B queueCapacity(int queueCapacity) {
        return set(Setting.QUEUE_CAPACITY, queueCapacity);
    }

    /** What happens to a task that finds no room. The default is {@code abort}. */
    public B rejectionPolicy(RejectionPolicy rejectionPolicy) {
        return set(Setting.REJECTION_POLICY, rejectionPolicy);
    }

    /** How long a submitter waits for room; {@link PoolSettings#NONE} never gives up. The default is 10 s. */
    public B blockTimeout(Duration blockTimeout) {
        return set(Setting.BLOCK_TIMEOUT, blockTimeout);
    }

    /** Time to drain when the application stops, before tasks are interrupted. The default is 20 s. */
    public B shutdownTimeout(Duration shutdownTimeout) {
        return set(Setting.SHUTDOWN_TIMEOUT, shutdownTimeout);
    }

    /** What comes before a thread's number. The default is the pool's name and a dash. */
    public B threadNamePrefix(String threadNamePrefix) {
        return set(Setting.THREAD_NAME_PREFIX, threadNamePrefix);
    }

    /** Whether the JVM may exit while the threads live. The default is false. */
    public B daemon(boolean daemon) {
        return set(Setting.DAEMON, daemon);
    }

    /** Whether a task sees its submitter's MDC and other context. The default is true. */
    public B propagateContext(boolean propagateContext) {
        return set(Setting.PROPAGATE_CONTEXT, propagateContext);
    }

    /** Refuses a task whose predicted wait is longer, and keeps the queue short under standing overload. */
    public B maxWait(Duration maxWait) {
        return set(Setting.MAX_WAIT, maxWait);
    }

    /** Under standing overload, finds the concurrency with the most completions a second. Needs {@code max-wait}. */
    public B adaptive(boolean adaptive) {
        return set(Setting.ADAPTIVE, adaptive);
    }

    /** Each task's time from submission until nobody wants its result. It never interrupts a running task. */
    public B deadline(Duration deadline) {
        return set(Setting.DEADLINE, deadline);
    }

    /** Interrupts a task that runs longer, and fails its future with a {@link TaskTimeoutException}. */
    public B runTimeout(Duration runTimeout) {
        return set(Setting.RUN_TIMEOUT, runTimeout);
    }

    /** Derives {@code max-size} from a typical task: CPUs times (1 + wait / compute). */
    public B sizing(Duration waitTime, Duration computeTime) {
        return set(Setting.SIZING_WAIT_TIME, waitTime).set(Setting.SIZING_COMPUTE_TIME, computeTime);
    }

    /** The largest part of the queue that one tenant may hold: 0.25 is a quarter. The default is all of it. */
    public B tenantShare(double tenantShare) {
        return set(Setting.TENANT_SHARE, tenantShare);
    }

    /** The MDC entry that gives a task its tenant, unless a view does. */
    public B tenantMdcKey(String tenantMdcKey) {
        return set(Setting.TENANT_MDC_KEY, tenantMdcKey);
    }
}
