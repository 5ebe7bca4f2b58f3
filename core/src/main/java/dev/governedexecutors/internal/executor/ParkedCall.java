package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.limiter.CallWait;
import dev.governedexecutors.internal.limiter.Loss;
import dev.governedexecutors.internal.limiter.Ticket;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The ticket of a call whose thread waits for a slot. */
final class ParkedCall extends Ticket implements HeldSlot.Awaited {
    private final PoolContext pool;
    private final Thread caller = Thread.currentThread();
    private final CallWait wait;
    private volatile boolean signalled;

    /** Written under the limiter's lock, before the signal. */
    private @Nullable Loss loss;

    ParkedCall(PoolContext pool, TaskOptions options, CallSlot slot, CallWait.Terms terms) {
        super(options, true);
        this.pool = pool;
        this.wait = new CallWait(this, slot, new Action(Action.Kind.WAKE, this::signal), terms);
    }

    private void signal() {
        signalled = true;
        LockSupport.unpark(caller);
    }

    /** Returns once the call has its slot. If an interrupt comes too late to withdraw the call, the call goes ahead. */
    void awaitSlot(@Nullable HeldSlot held) {
        try {
            if (held != null) {
                HeldSlot.showWait(held, new HeldSlot.Wait(this, HeldSlot.WaitKind.INTERRUPTIBLE));
            }
        } catch (OutOfMemoryError full) {
            // The call is accepted, and must still wait for its answer. Only the search for deadlocks misses it.
        }
        while (!signalled && !caller.isInterrupted()) {
            LockSupport.park(this);
        }
        HeldSlot.showWait(held, null);
        if (!signalled && withdraw()) {
            throw interrupted(pool);
        }
        if (loss != null) {
            throw pool.exceptionFor(loss.details());
        }
    }

    private boolean withdraw() {
        while (true) {
            try {
                return pool.limiter().withdraw(this);
            } catch (OutOfMemoryError full) {
                Worker.pause();
            }
        }
    }

    static CancellationException interrupted(PoolContext pool) {
        return new CancellationException("The thread was interrupted while its call waited in pool '"
                + pool.limiter().settings().name() + "'.");
    }

    @Override
    protected CallWait callWait() {
        return wait;
    }

    /** A timeout can come only after the start, and changes nothing for the caller. */
    @Override
    protected void decide(Object result) {
        if (result instanceof Loss lost && lost.details().reason() != Refusal.Reason.TIMED_OUT) {
            loss = lost;
        }
    }

    @Override
    public Ticket ticket() {
        return this;
    }

    @Override
    public PoolContext pool() {
        return pool;
    }

    @Override
    public boolean mayEndWithoutItsTask() {
        return false;
    }
}
