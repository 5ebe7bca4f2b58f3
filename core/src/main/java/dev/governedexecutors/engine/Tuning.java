package dev.governedexecutors.engine;

import dev.governedexecutors.Growth;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import org.jspecify.annotations.Nullable;

/**
 * The settings that tasks meet on their way, as plain numbers. Times are in nanoseconds.
 *
 * @param keptThreads threads that never time out
 * @param leastLimit the limit of a pool with no threads
 */
record Tuning(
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
        int tenantPlaces,
        @Nullable String tenantMdcKey,
        PoolKind kind) {

    static Tuning of(PoolSettings settings) {
        return new Tuning(
                settings.maxSize(),
                settings.allowCoreThreadTimeout() ? 0 : settings.coreSize(),
                settings.growth() == Growth.QUEUE_FIRST ? Math.max(1, settings.coreSize()) : settings.maxSize(),
                settings.queueCapacity(),
                // Under these kinds a worker that waited would only hold a thread that is cheap to get again.
                settings.kind() == PoolKind.VIRTUAL || settings.kind() == PoolKind.FORK_JOIN
                        ? 0
                        : Timekeeper.nanos(settings.keepAlive()),
                settings.rejectionPolicy(),
                Timekeeper.nanos(settings.blockTimeout()),
                Timekeeper.nanos(settings.maxWait()),
                Timekeeper.nanos(settings.deadline()),
                Timekeeper.nanos(settings.runTimeout()),
                settings.tenantShare() == 1
                        ? Integer.MAX_VALUE
                        : Math.max(1, (int) (settings.tenantShare() * settings.queueCapacity() + 1e-6)),
                settings.tenantMdcKey().isEmpty() ? null : settings.tenantMdcKey(),
                settings.kind());
    }

    /** Whether the queue is bounded in time as well as by count. */
    boolean isPaced() {
        return Math.min(maxWait, deadline) < Timekeeper.NEVER;
    }

    boolean queuesFirst() {
        return leastLimit < maxSize;
    }
}
