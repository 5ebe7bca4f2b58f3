package dev.governedexecutors.internal.settings;

import dev.governedexecutors.Growth;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/**
 * The settings that tasks meet on their way, as plain numbers. Times are in nanoseconds.
 *
 * @param keptThreads threads that never time out
 * @param leastLimit the limit of a pool with no threads
 * @param tenantPlaces the most places that one tenant may hold
 */
public record EffectiveSettings(
        PoolSettings source,
        PoolKind kind,
        int maxSize,
        int keptThreads,
        int leastLimit,
        int capacity,
        long keepAlive,
        RejectionPolicy policy,
        long blockTimeout,
        long maxWait,
        long deadline,
        long runTimeout,
        long shutdownTimeout,
        boolean adaptive,
        boolean daemon,
        int prestartedThreads,
        int tenantPlaces,
        @Nullable String tenantMdcKey) {

    public static EffectiveSettings of(PoolSettings settings) {
        return new EffectiveSettings(
                settings,
                settings.kind(),
                settings.maxSize(),
                settings.allowCoreThreadTimeout() ? 0 : settings.coreSize(),
                settings.growth() == Growth.QUEUE_FIRST ? Math.max(1, settings.coreSize()) : settings.maxSize(),
                settings.queueCapacity(),
                // Under these kinds a worker that waited would only hold a thread that is cheap to get again.
                settings.kind() == PoolKind.VIRTUAL || settings.kind() == PoolKind.FORK_JOIN
                        ? 0
                        : Ticker.nanos(settings.keepAlive()),
                settings.rejectionPolicy(),
                Ticker.nanos(settings.blockTimeout()),
                Ticker.nanos(settings.maxWait()),
                Ticker.nanos(settings.deadline()),
                Ticker.nanos(settings.runTimeout()),
                Ticker.nanos(settings.shutdownTimeout()),
                settings.adaptive(),
                settings.daemon(),
                settings.prestart() ? settings.coreSize() : 0,
                settings.tenantShare() == 1
                        ? Integer.MAX_VALUE
                        : Math.max(1, (int) (settings.tenantShare() * settings.queueCapacity() + 1e-6)),
                settings.tenantMdcKey().isEmpty() ? null : settings.tenantMdcKey());
    }

    public String name() {
        return source.name();
    }

    /** Whether the queue is bounded in time as well as by count. */
    public boolean boundsWait() {
        return Math.min(maxWait, deadline) < Ticker.NEVER;
    }

    /** How long the queue may grow with tasks that nobody would retry. */
    public int followUpCapacity() {
        return Math.max(10 * capacity, 10_000);
    }

    /** The most callback threads, and also the most threads that send interrupts. */
    public int callbackThreads() {
        return Math.max(4, Math.min(maxSize, 64));
    }

    /** How many callbacks may wait for a thread. Losing every task at once stays below it. */
    public long callbackBacklog() {
        return 1_000L + capacity + maxSize;
    }
}
