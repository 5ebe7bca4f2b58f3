package dev.governedexecutors;

import java.time.Duration;

/**
 * The settings of a pool, for code that handles them by key. Each one's default and range, and whether it can change while
 * the pool runs, stand here and nowhere else. {@link SettingsBuilder} says what each means.
 */
public enum Setting {
    KIND(PoolKind.PLATFORM, Range.ANY, Live.NEVER),
    MAX_SIZE(8, Range.SLOTS, Live.UNLESS_FORK_JOIN) {
        @Override
        Object defaultIn(PoolSettings settings) {
            // The JVM's count follows a container's CPU limit.
            int cpus = Runtime.getRuntime().availableProcessors();
            if (settings.isSet(SIZING_WAIT_TIME) && settings.isSet(SIZING_COMPUTE_TIME)) {
                return PoolSettings.threadsFor(
                        cpus, (Duration) settings.get(SIZING_WAIT_TIME), (Duration) settings.get(SIZING_COMPUTE_TIME));
            }
            if (settings.kind() == PoolKind.FORK_JOIN) {
                return cpus;
            }
            return settings.coreSize() > 0 ? settings.coreSize() : super.defaultIn(settings);
        }
    },
    CORE_SIZE(0, Range.THREADS, Live.ALWAYS),
    KEEP_ALIVE(Duration.ofSeconds(60), Range.TIME, Live.UNLESS_FORK_JOIN),
    ALLOW_CORE_THREAD_TIMEOUT(false, Range.ANY, Live.ALWAYS),
    PRESTART(false, Range.ANY, Live.ALWAYS),
    GROWTH(Growth.THREADS_FIRST, Range.ANY, Live.NEVER),
    QUEUE_CAPACITY(100, Range.PLACES, Live.ALWAYS) {
        @Override
        Object defaultIn(PoolSettings settings) {
            return settings.kind() == PoolKind.SCHEDULED ? 10_000 : super.defaultIn(settings);
        }
    },
    REJECTION_POLICY(RejectionPolicy.ABORT, Range.ANY, Live.ALWAYS),
    BLOCK_TIMEOUT(Duration.ofSeconds(10), Range.TIME_LIMIT, Live.ALWAYS),
    SHUTDOWN_TIMEOUT(Duration.ofSeconds(20), Range.TIME, Live.ALWAYS),
    THREAD_NAME_PREFIX("", Range.ONE_LINE, Live.NEVER) {
        @Override
        Object defaultIn(PoolSettings settings) {
            return settings.name() + "-";
        }
    },
    DAEMON(false, Range.ANY, Live.NEVER),
    PROPAGATE_CONTEXT(true, Range.ANY, Live.NEVER),
    MAX_WAIT(PoolSettings.NONE, Range.TIME_LIMIT, Live.ALWAYS),
    ADAPTIVE(false, Range.ANY, Live.ALWAYS),
    DEADLINE(PoolSettings.NONE, Range.TIME_LIMIT, Live.ALWAYS),
    RUN_TIMEOUT(PoolSettings.NONE, Range.TIME_LIMIT, Live.ALWAYS),
    SIZING_WAIT_TIME(PoolSettings.NONE, Range.TIME, Live.UNLESS_FORK_JOIN),
    SIZING_COMPUTE_TIME(PoolSettings.NONE, Range.POSITIVE_TIME, Live.UNLESS_FORK_JOIN),
    TENANT_SHARE(1.0, Range.SHARE, Live.ALWAYS),
    TENANT_MDC_KEY("", Range.ONE_LINE, Live.NEVER);

    private enum Live {
        ALWAYS,
        UNLESS_FORK_JOIN,
        NEVER
    }

    @SuppressWarnings("ImmutableEnumChecker") // A number, a time, a word or a constant.
    private final Object usualDefault;

    private final Range range;
    private final Live live;
    private final String key = Words.kebab(this).replace("sizing-", "sizing.");

    Setting(Object usualDefault, Range range, Live live) {
        this.usualDefault = usualDefault;
        this.range = range;
        this.live = live;
    }

    Object defaultIn(PoolSettings settings) {
        return usualDefault;
    }

    Range range() {
        return range;
    }

    /** The key in configuration, such as {@code max-size}. */
    public String key() {
        return key;
    }

    /** The class of its values. */
    public Class<?> type() {
        return usualDefault.getClass();
    }

    /** Whether {@link PoolSettings#NONE}, written {@code none}, is a value of this setting. */
    public boolean takesNone() {
        return range == Range.TIME_LIMIT;
    }

    /** Whether {@link GovernedExecutor#reconfigure} can change it in a pool of that kind. */
    public boolean isLive(PoolKind kind) {
        return live == Live.ALWAYS || (live == Live.UNLESS_FORK_JOIN && kind != PoolKind.FORK_JOIN);
    }

    /** The same as {@link #key()}. */
    @Override
    public String toString() {
        return key();
    }
}
