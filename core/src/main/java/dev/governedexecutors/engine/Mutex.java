package dev.governedexecutors.engine;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;

/** A lock for sections far shorter than a context switch: it tries for a moment before it parks. Not reentrant. */
@SuppressWarnings("serial")
final class Mutex extends AbstractQueuedSynchronizer {
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 64 : 0;

    void lock() {
        if (!compareAndSetState(0, 1)) {
            contend();
        }
    }

    private void contend() {
        for (int i = 0; i < SPINS; i++) {
            Thread.onSpinWait();
            if (tryAcquire(1)) {
                return;
            }
        }
        acquire(1);
    }

    void unlock() {
        release(1);
    }

    Condition newCondition() {
        return new ConditionObject();
    }

    @Override
    protected boolean tryAcquire(int unused) {
        return getState() == 0 && compareAndSetState(0, 1);
    }

    @Override
    protected boolean tryRelease(int unused) {
        setState(0);
        return true;
    }

    @Override
    protected boolean isHeldExclusively() {
        return getState() != 0;
    }
}
