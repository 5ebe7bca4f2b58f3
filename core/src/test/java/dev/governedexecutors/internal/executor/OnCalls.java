package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolView;

/** For tests of calls, on a fake clock. */
abstract class OnCalls extends OnAFakeClock {
    /** Takes a slot with a call on another thread, and returns once its body is running. */
    Hold occupyByCall(PoolView pool) {
        Hold hold = hold();
        background(() -> pool.run(hold::run));
        hold.awaitEntered(1);
        return hold;
    }

    /** Makes a call on another thread, and returns once it is in the queue. */
    static Background queued(GovernedExecutor pool, Runnable call) {
        int before = pool.snapshot().queued();
        Background caller = background(call);
        until(() -> pool.snapshot().queued() > before);
        return caller;
    }
}
