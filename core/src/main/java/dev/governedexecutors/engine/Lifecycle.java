package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pool's state, the ways to stop it, and waiting for it to go quiet. */
final class Lifecycle {
    final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();

    private final Floor floor;
    private final List<Thread> waiters = new ArrayList<>(0);

    /** Guarded by the floor's lock, and written under both when it leaves RUNNING. */
    private State state = State.RUNNING;

    Lifecycle(Floor floor) {
        this.floor = floor;
    }

    State state() {
        return state;
    }

    /** Outside the locks. */
    State currentState() {
        floor.lock();
        State now = state;
        floor.release();
        return now;
    }

    /** Makes a new or suspended pool ready for work. */
    void open() {
        floor.lockAll();
        try {
            if (state == State.SUSPENDED || state == State.RUNNING) {
                state = State.RUNNING;
                floor.agenda.resume();
            }
            floor.crew.prestart();
        } finally {
            floor.unlock();
        }
    }

    /**
     * Stops taking work.
     *
     * @param next SUSPENDED or SHUTTING_DOWN
     * @param now whether to drop what waits and interrupt what runs
     * @return the tasks dropped
     */
    List<Runnable> stop(State next, boolean now) {
        floor.lockAll();
        try {
            if (state == State.RUNNING || state == State.SUSPENDED) {
                state = next;
            }
            floor.crew.wakeIdle();
            if (now) {
                floor.crew.workers().forEach(floor::takeBack);
            }
            if (state == State.SHUTTING_DOWN && floor.agenda.size() > 0) {
                closeAgenda(now);
            }
            return now ? abandonAll() : new ArrayList<>();
        } finally {
            floor.unlock();
        }
    }

    private void closeAgenda(boolean atOnce) {
        long now = floor.clock.now();
        List<Task> late = floor.agenda.close(atOnce, now);
        if (!atOnce) {
            Losses.Loss loss = floor.losses.loss(Reason.SHUTDOWN, now);
            late.forEach(task -> floor.losses.drop(task, loss, now));
        }
    }

    private List<Runnable> abandonAll() {
        List<Runnable> unstarted = new ArrayList<>();
        long now = floor.clock.now();

        Losses.Loss loss = floor.losses.loss(Reason.SHUTDOWN, now);
        while (true) {
            Task task = floor.starting.isEmpty() ? floor.backlog.oldest() : floor.starting.first();
            if (task == null) {
                break;
            }
            TaskFuture<?> future = task.future();
            unstarted.add(
                    future != null && future.isCallable()
                            ? new FutureTask<>((Callable<?>) task.original())
                            : (Runnable) task.original());
            floor.losses.drop(task, loss, now);
        }
        floor.crew.interruptBusy();
        return unstarted;
    }

    /** Under the floor's lock. */
    boolean isIdle() {
        return floor.held() == 0 && floor.telling == 0 && floor.inbox.isEmpty() && !floor.agenda.hasWork();
    }

    /** Under the floor's lock, whenever it is let go. */
    void noticeIdle() {
        if ((!waiters.isEmpty() || state == State.SHUTTING_DOWN) && isIdle()) {
            if (state == State.SHUTTING_DOWN && floor.crew.size() == 0) {
                state = State.TERMINATED;
                floor.patrol.stop();
                floor.crew.threads.shutdown();
                floor.chores.run(() -> termination.complete(null));
            }
            waiters.forEach(LockSupport::unpark);
            waiters.clear();
        }
    }

    boolean awaitIdle(long nanos) throws InterruptedException {
        return await(this::isIdle, nanos);
    }

    boolean awaitTermination(long nanos) throws InterruptedException {
        return await(() -> state == State.TERMINATED, nanos);
    }

    private boolean await(BooleanSupplier done, long nanos) throws InterruptedException {
        Thread self = Thread.currentThread();
        long end = System.nanoTime() + Math.max(0, Math.min(nanos, Timekeeper.NEVER));
        while (true) {
            long left = end - System.nanoTime();
            floor.lock();
            try {
                waiters.remove(self);
                if (done.getAsBoolean()) {
                    return true;
                } else if (left <= 0) {
                    return false;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                waiters.add(self);
            } finally {
                floor.release();
            }
            LockSupport.parkNanos(this, left);
        }
    }
}
