package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.jetbrains.lincheck.datastructures.BooleanGen;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** A pool that serves only calls, as Lincheck drives it. Its callers never wait, and most of them take no lock. */
public final class CalledPool {
    private static final PoolSettings SETTINGS =
            GovernedExecutor.builder("called").maxSize(2).settings();

    private static final class EventLoops implements PoolHost {
        @Override
        public boolean onEventLoop() {
            return true;
        }
    }

    private final Pool pool = Pools.start(SETTINGS, null, new EventLoops(), new ManualTimer(Duration.ZERO));
    private final Permit[] permits = new Permit[2];

    public CalledPool() {
        // This leaves both slots in the cache.
        for (int i = 0; i < 4; i++) {
            step(i % 2, false);
        }
    }

    @Operation(nonParallelGroup = "first")
    public boolean stepFirst(@Param(gen = BooleanGen.class) boolean fails) {
        return step(0, fails);
    }

    @Operation(nonParallelGroup = "second")
    public boolean stepSecond() {
        return step(1, false);
    }

    /** Ends the caller's call, or starts one. Returns whether it then holds a slot. */
    private boolean step(int caller, boolean fails) {
        Permit held = permits[caller];
        permits[caller] = null;
        if (held != null) {
            held.release(fails ? new Exception() : null);
            return false;
        }
        try {
            permits[caller] = pool.acquire(pool);
            permits[caller].leaveThread();
            return true;
        } catch (RejectedExecutionException refused) {
            return false;
        }
    }

    @Operation
    public void resize(@Param(gen = IntGen.class, conf = "1:2") int slots) {
        pool.reconfigure(settings -> settings.maxSize(slots).coreSize(slots));
    }

    @Operation
    public List<Number> counts() {
        PoolSnapshot now = pool.snapshot();
        PoolSnapshot.Tasks tasks = RacedPool.addingUp(now);
        return List.of(now.active(), tasks.submitted(), tasks.succeeded(), tasks.failed(), tasks.rejected());
    }
}
