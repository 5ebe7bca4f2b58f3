package dev.governedexecutors.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections far shorter than a context switch. A thread that finds it held backs off and tries again, so
 * letting go is one store, and never a system call to wake someone: under bursts those calls cost more than the
 * sections themselves. Not reentrant, and not fair. What it guards extends it, to share its cache line.
 */
class Mutex extends Padded {
    private static final VarHandle HELD = Handles.of(MethodHandles.lookup(), Mutex.class, "held", int.class);
    private static final int SPINS = 16;
    private static final int YIELDS = 64;
    private static final long SHORTEST_NAP = 10_000;
    private static final long LONGEST_NAP = 2_000_000;

    @SuppressWarnings("unused")
    private int held;

    final void lock() {
        if (!tryLock()) {
            contend();
        }
    }

    final void release() {
        HELD.setRelease(this, 0);
    }

    private boolean tryLock() {
        return (int) HELD.compareAndExchangeAcquire(this, 0, 1) == 0;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The naps guarantee progress; the yields are for speed.
    private void contend() {
        long nap = SHORTEST_NAP;
        boolean interrupted = false;
        for (int tries = 0; (int) HELD.getOpaque(this) != 0 || !tryLock(); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else if (tries < SPINS + YIELDS) {
                Thread.yield();
            } else {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(this, nap);
                nap = Math.min(2 * nap, LONGEST_NAP);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
