package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.internal.concurrent.SharedTimer;
import dev.governedexecutors.internal.concurrent.Timer;
import dev.governedexecutors.spi.PoolHost;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Builds pools. */
public final class Pools {
    private Pools() {}

    /** Builds a pool that takes work at once. */
    public static GovernedExecutor start(PoolSettings settings, @Nullable ThreadFactory threadFactory, PoolHost host) {
        return start(
                settings, threadFactory == null ? null : ThreadSource.of(threadFactory), host, SharedTimer.INSTANCE);
    }

    static Pool start(PoolSettings settings, @Nullable ThreadSource threads, PoolHost host, Timer timer) {
        Engine engine = new Engine(settings, threads, host, timer);
        Pool pool = settings.kind() == PoolKind.SCHEDULED ? new ScheduledPool(engine, host) : new Pool(engine, host);
        pool.resume();
        return pool;
    }
}
