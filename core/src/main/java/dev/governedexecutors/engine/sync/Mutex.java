package dev.governedexecutors.engine.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock for sections far shorter than a context switch. A thread that finds it held backs off and tries again, so
 * letting go is one store, and never a system call to wake someone: under bursts those calls cost more than the
 * sections themselves. Not reentrant, and not fair. What it guards extends it, to share its cache line.
 */
public class Mutex extends Padded {
    private static final VarHandle HELD = Handles.of(MethodHandles.lookup(), Mutex.class, "held", int.class);

    private static final int TRIES = 16;
    private static final long BETWEEN_TRIES = 4_000;
    private static final long SHORTEST_NAP = 10_000;
    private static final long LONGEST_NAP = 500_000;

    @SuppressWarnings("unused")
    private int held;

    /** Only one thread naps and tries again; thousands doing so would leave the holder no CPU. The rest sleep here. */
    private final ReentrantLock turnstile = new ReentrantLock();

    public final void lock() {
        if (!tryLock()) {
            contend();
        }
    }

    public final void release() {
        HELD.setRelease(this, 0);
    }

    private boolean tryLock() {
        return (int) HELD.compareAndExchangeAcquire(this, 0, 1) == 0;
    }

    private void contend() {
        for (int tries = 0; tries < TRIES && !turnstile.hasQueuedThreads(); tries++) {
            // Not a spin: the holder then does several tasks with the data in its own cache.
            BackOff.forNanos(BETWEEN_TRIES);
            if ((int) HELD.getOpaque(this) == 0 && tryLock()) {
                return;
            }
        }
        turnstile.lock();
        try {
            napUntilLocked();
        } finally {
            turnstile.unlock();
        }
    }

    private void napUntilLocked() {
        boolean interrupted = false;
        for (long nap = SHORTEST_NAP; !tryLock(); nap = Math.min(2 * nap, LONGEST_NAP)) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, nap);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
