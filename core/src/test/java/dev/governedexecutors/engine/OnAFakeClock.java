package dev.governedexecutors.engine;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolTestBase;

/** For tests with real threads, where the test moves the time. */
abstract class OnAFakeClock extends PoolTestBase {
    final FakeClock clock = new FakeClock();

    @Override
    protected GovernedExecutor start(PoolBuilder builder) {
        PoolSettings settings = builder.settings();
        clock.handOffAtOnce();
        return track(Pool.start(settings, Threads.of(settings, null, null), null, new PoolHost() {}, clock));
    }
}
