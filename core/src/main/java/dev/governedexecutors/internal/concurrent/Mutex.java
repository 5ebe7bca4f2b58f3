package dev.governedexecutors.internal.concurrent;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A lock for sections that are far shorter than a context switch, and that never block. Not reentrant, and not fair.
 * Taking it never fails for want of memory, and releasing it is one store.
 *
 * <p>A platform thread that finds it held spins briefly and then parks. Only the first in line polls the lock, so a flood
 * of callers leaves the CPUs to the holder and to other pools.
 *
 * <p>A virtual thread goes on spinning, for up to a second. To park would put it at the back of its scheduler's queue, which on busy carriers
 * takes far longer than any holder does. No holder can be waiting for that carrier, since a virtual thread that holds
 * one of these locks stays on its own.
 */
public class Mutex extends Padded implements Lock {
    private static final VarHandle HELD = VarHandles.find(MethodHandles.lookup(), "held", int.class);
    private static final @Nullable Class<?> VIRTUAL_THREAD =
            Class.forName(Thread.class.getModule(), "java.lang.VirtualThread");

    /** Moving a pool's data between cores costs as much as an empty task, so looking again at once slows the holder. */
    private static final long SHORTEST_SPIN = 250;

    private static final int DOUBLINGS = 4;

    /** About 12 µs in all. */
    private static final int TRIES = 6;

    /** About a second, which outlasts a holder that the operating system has preempted, but not one in a debugger. */
    private static final int VIRTUAL_TRIES = 250_000;

    private static final long SHORTEST_POLL = 10_000;
    private static final long LONGEST_POLL = 500_000;

    @SuppressWarnings("unused")
    private int held;

    private final ReentrantLock line = new ReentrantLock();

    @Override
    public final void lock() {
        if (!tryLock()) {
            contend();
        }
    }

    @Override
    public final boolean tryLock() {
        return (int) HELD.compareAndExchangeAcquire(this, 0, 1) == 0;
    }

    /** Tries for some microseconds, and never parks. */
    public final boolean tryLockBriefly() {
        return tryLock() || spin(TRIES);
    }

    @Override
    public final void unlock() {
        HELD.setRelease(this, 0);
    }

    private void contend() {
        if (Thread.currentThread().getClass() == VIRTUAL_THREAD
                ? spin(VIRTUAL_TRIES)
                : !line.hasQueuedThreads() && spin(TRIES)) {
            return;
        }
        boolean inLine = joinLine();
        boolean interrupted = false;
        for (long poll = SHORTEST_POLL; !tryLock(); poll = Math.min(2 * poll, LONGEST_POLL)) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, poll);
        }
        if (inLine) {
            line.unlock();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean spin(int tries) {
        for (int i = 0; i < tries; i++) {
            Spin.forNanos(SHORTEST_SPIN << Math.min(i, DOUBLINGS));
            if ((int) HELD.getOpaque(this) == 0 && tryLock()) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("LockNotBeforeTry") // The caller leaves the line.
    private boolean joinLine() {
        try {
            line.lock();
            return true;
        } catch (OutOfMemoryError noNode) {
            return false;
        }
    }

    @Override
    public final void lockInterruptibly() {
        throw new UnsupportedOperationException();
    }

    @Override
    public final boolean tryLock(long time, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public final Condition newCondition() {
        throw new UnsupportedOperationException();
    }
}
