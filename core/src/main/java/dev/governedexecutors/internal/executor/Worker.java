package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Runner;
import dev.governedexecutors.internal.logging.Log;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One thread's life in a pool: take a task, run it, complete its future, and wait when there is none. It never throws. */
final class Worker extends Runner implements Runnable {
    /** How long to stand back after running out of memory. */
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long POLL = TimeUnit.MICROSECONDS.toNanos(100);

    private final Limiter limiter;
    private final ThreadSlot slot;
    private final TaskInvoker invoker;
    private final ThreadSource threads;
    private final Ticker ticker;
    private final IdleStrategy idle = new IdleStrategy();

    Worker(Limiter limiter, ThreadSlot slot, TaskInvoker invoker, ThreadSource threads, Ticker ticker) {
        super(slot);
        this.limiter = limiter;
        this.slot = slot;
        this.invoker = invoker;
        this.threads = threads;
        this.ticker = ticker;
    }

    @Override
    protected void start() {
        try {
            threads.launch(this, () -> retireWhenPossible(true));
        } catch (Throwable noThread) {
            limiter.startFailed(this, noThread);
        }
    }

    void setThread(Thread thread) {
        slot.setThread(thread);
    }

    @Override
    public void run() {
        setThread(Thread.currentThread());
        HeldSlot outer = enter();
        do {
            for (Task task = takeTask(); task != null; ) {
                task = runTask(task);
            }
        } while (awaitWork());
        ThreadSlot.makeCurrent(outer);
    }

    private @Nullable HeldSlot enter() {
        while (true) {
            try {
                return ThreadSlot.makeCurrent(slot);
            } catch (OutOfMemoryError full) {
                pause();
            }
        }
    }

    /** Starts a task, if there is one. */
    @Nullable
    Task takeTask() {
        for (int tries = 0; ; tries++) {
            slot.clearInterrupt();
            Task task = (Task) limiter.next(this, null, ticker.now());
            if (task != null || instruction() != Instruction.ASK_AGAIN) {
                return task;
            }
            if (tries > 0) {
                pause();
            }
        }
    }

    /** Runs a task, ends it, completes its future, and returns the next. */
    @Nullable
    Task runTask(Task task) {
        TaskFuture<?> future = task.future();
        long now = invoker.run(task, slot, ticker);
        idle.ranTask();
        // An interrupt that is requested before the lock is taken keeps the next task from starting.
        Thread.interrupted();
        Task next = (Task) limiter.next(this, slot.result(), now);
        slot.result().clear();
        if (next != null || (instruction() != Instruction.DELIVER && instruction() != Instruction.ASK_AGAIN)) {
            return next;
        }
        if (future != null && instruction() == Instruction.DELIVER) {
            slot.setClean(false);
            deliver(future);
        }
        return takeTask();
    }

    private void deliver(TaskFuture<?> future) {
        while (true) {
            try {
                if (future.hasStages()) {
                    threads.runWithoutSlot(() -> invoker.publish(future));
                } else {
                    invoker.publish(future);
                }
                return;
            } catch (OutOfMemoryError full) {
                pause();
            } catch (Throwable hostile) {
                // The future has its result, and a dependent stage could not be told.
                Log.report(hostile);
                return;
            }
        }
    }

    /** Returns false if the worker has retired instead. */
    private boolean awaitWork() {
        if (instruction() == Instruction.RETIRE) {
            return !retireWhenPossible(true);
        }
        if (instruction() == Instruction.POLL) {
            LockSupport.parkNanos(this, POLL);
            return true;
        }
        return idle.await(freeSince(), ticker) || !retireWhenPossible(false);
    }

    boolean retireWhenPossible(boolean regardless) {
        while (true) {
            try {
                return limiter.retire(this, regardless);
            } catch (OutOfMemoryError full) {
                pause();
                if (!regardless) {
                    // Running a task may be what frees the memory.
                    return false;
                }
            }
        }
    }

    static void pause() {
        LockSupport.parkNanos(PAUSE);
    }

    @Override
    protected void wake() {
        idle.wake(slot.thread());
    }

    @Override
    protected boolean prepareToWait(long now, long until) {
        return idle.prepare(now, until);
    }

    @Override
    protected boolean needsReminder() {
        return idle.needsReminder();
    }

    @Override
    protected void remind() {
        idle.remind(slot.thread());
    }
}
