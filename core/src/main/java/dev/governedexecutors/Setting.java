package dev.governedexecutors;

import java.time.Duration;

/** The settings of a pool, for code that handles them by key. {@link SettingsBuilder} says what each means. */
public enum Setting {
    KIND(PoolKind.class),
    MAX_SIZE(Integer.class),
    CORE_SIZE(Integer.class),
    KEEP_ALIVE(Duration.class),
    ALLOW_CORE_THREAD_TIMEOUT(Boolean.class),
    PRESTART(Boolean.class),
    GROWTH(Growth.class),
    QUEUE_CAPACITY(Integer.class),
    REJECTION_POLICY(RejectionPolicy.class),
    BLOCK_TIMEOUT(Duration.class),
    SHUTDOWN_TIMEOUT(Duration.class),
    THREAD_NAME_PREFIX(String.class),
    DAEMON(Boolean.class),
    PROPAGATE_CONTEXT(Boolean.class),
    MAX_WAIT(Duration.class),
    ADAPTIVE(Boolean.class),
    DEADLINE(Duration.class),
    RUN_TIMEOUT(Duration.class),
    SIZING_WAIT_TIME(Duration.class),
    SIZING_COMPUTE_TIME(Duration.class),
    TENANT_SHARE(Double.class),
    TENANT_MDC_KEY(String.class);

    private final Class<?> type;
    private final String key = Words.kebab(this).replace("sizing-", "sizing.");

    Setting(Class<?> type) {
        this.type = type;
    }

    /** The key in configuration, such as {@code max-size}. */
    public String key() {
        return key;
    }

    /** The class of its values. */
    public Class<?> type() {
        return type;
    }

    /** Whether {@link PoolSettings#NONE}, written {@code none}, is a value of this setting. */
    public boolean takesNone() {
        return this == BLOCK_TIMEOUT || this == MAX_WAIT || this == DEADLINE || this == RUN_TIMEOUT;
    }

    /** The same as {@link #key()}. */
    @Override
    public String toString() {
        return key();
    }

    /** Whether {@link GovernedExecutor#reconfigure} can change it in a pool of that kind. */
    public boolean isLive(PoolKind kind) {
        return switch (this) {
            case KIND, GROWTH, THREAD_NAME_PREFIX, DAEMON, PROPAGATE_CONTEXT, TENANT_MDC_KEY -> false;
            case MAX_SIZE, KEEP_ALIVE, SIZING_WAIT_TIME, SIZING_COMPUTE_TIME -> kind != PoolKind.FORK_JOIN;
            default -> true;
        };
    }
}
