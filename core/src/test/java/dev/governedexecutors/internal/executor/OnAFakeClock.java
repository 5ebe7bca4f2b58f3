package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolTestBase;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.spi.PoolHost;

/** For tests with real threads, where the test moves the time. */
abstract class OnAFakeClock extends PoolTestBase {
    final FakeTimer clock = new FakeTimer();
    PoolHost host = new PoolHost() {};

    @Override
    protected GovernedExecutor start(PoolBuilder builder) {
        PoolSettings settings = builder.settings();
        clock.runBackgroundWorkAtOnce();
        return track(Pools.start(settings, null, host, clock));
    }
}
