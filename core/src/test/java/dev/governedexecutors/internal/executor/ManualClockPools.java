package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.PoolHost;

/** Pools with real threads, on a clock that stands still. */
public final class ManualClockPools {
    private ManualClockPools() {}

    public static HostedPool start(PoolBuilder builder) {
        return Pools.start(builder.settings(), null, new PoolHost() {}, new FakeTimer());
    }
}
