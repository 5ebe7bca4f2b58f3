package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A limiter's state, and those who wait for it to go idle or to terminate. */
final class Lifecycle {
    private final CountDownLatch terminated = new CountDownLatch(1);
    private @Nullable CountDownLatch idle;

    /** Leaves RUNNING only under both locks. Any thread may read it. */
    private volatile State state = State.RUNNING;

    /** How many callers are dropping all that waits, a batch at a time. Nothing starts meanwhile. */
    private final AtomicInteger clearing = new AtomicInteger();

    State state() {
        return state;
    }

    /** A limiter that has been shut down stays so. */
    void moveTo(State next) {
        if (state == State.RUNNING || state == State.SUSPENDED || next == State.TERMINATED) {
            state = next;
        }
    }

    boolean isClearing() {
        return state != State.RUNNING && clearing.get() > 0;
    }

    /** Needs no lock, so that it cannot fail. */
    void countClearing(int change) {
        clearing.addAndGet(change);
    }

    CountDownLatch terminated() {
        return terminated;
    }

    CountDownLatch nextIdle() {
        if (idle == null) {
            idle = new CountDownLatch(1);
        }
        return idle;
    }

    boolean awaitsIdle() {
        return idle != null || state == State.SHUTTING_DOWN;
    }

    void signalIdle(DeferredActions actions) {
        if (idle != null) {
            actions.add(Action.Kind.WAKE, idle::countDown);
            idle = null;
        }
    }
}
