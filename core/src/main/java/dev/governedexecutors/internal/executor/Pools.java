package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.internal.concurrent.SharedTimer;
import dev.governedexecutors.internal.concurrent.Timer;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.PoolHost;
import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Builds pools. */
public final class Pools {
    private static final ThreadLocal<WeakReference<HostedPool>> LAST_BUILT = new ThreadLocal<>();

    private Pools() {}

    /** Builds a pool that takes work at once. */
    public static HostedPool start(PoolSettings settings, @Nullable ThreadFactory threadFactory, PoolHost host) {
        Pool pool = start(
                settings, threadFactory == null ? null : ThreadSource.of(threadFactory), host, SharedTimer.INSTANCE);
        LAST_BUILT.set(new WeakReference<>(pool));
        return pool;
    }

    /** See {@link HostedPool#lastBuilt()}. */
    public static @Nullable HostedPool lastBuilt() {
        WeakReference<HostedPool> last = LAST_BUILT.get();
        return last == null ? null : last.get();
    }

    static Pool start(PoolSettings settings, @Nullable ThreadSource threads, PoolHost host, Timer timer) {
        Engine engine = new Engine(settings, threads, host, timer);
        Pool pool = settings.kind() == PoolKind.SCHEDULED ? new ScheduledPool(engine, host) : new Pool(engine, host);
        pool.resume();
        return pool;
    }
}
