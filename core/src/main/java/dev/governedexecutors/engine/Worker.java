package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.engine.overload.Cohort;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One thread's life in a pool: take a task, run it, end it, and rest when there is none. */
final class Worker implements Runnable {
    /**
     * After a few tasks in a row more are likely, and a yield costs far less than parking and being woken. Each task earns
     * one yield, so a worker never spends more on looking than on working, and under a trickle it parks at once.
     */
    private static final int LEAST_STREAK = 4;

    private static final int MOST_YIELDS = 256;

    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    /** Where a worker is, as far as the crew knows. */
    enum Post {
        NEW,
        WORKING,
        IDLE,
        /** Completing a future that had no stages when last seen. */
        TELLING,
        AWAY,
        STUCK
    }

    // Guarded by the floor's lock.
    Post post = Post.NEW;

    @Nullable
    Task task;

    long startedAt;

    /** The sample of run times that its task is part of, if any. */
    @Nullable
    Cohort cohort;

    /** Its place in the crew's list. */
    int index;

    /** When its last task ended. */
    long freeSince;

    private final Floor floor;
    private final Runner runner;

    /** Written before the worker first takes the lock. */
    private @Nullable Thread thread;

    /** The wake-up itself, since a lock or a task can swallow the permit of {@code unpark}. */
    private volatile boolean woken;

    /** Time in tasks that have ended; guarded by the floor's lock. */
    long busyBefore;

    /** The future of ours that its task waits on with no time limit, if any. */
    volatile @Nullable TaskFuture<?> awaiting;

    /** Whether it waits on one with a time limit. */
    volatile boolean pausing;

    // The CPU meter's last readings. A fork-join thread has a past from before this worker.
    long busySeen;
    long cpuSeen;

    // The worker's own.
    private Result result = new Result();
    private int streak;
    private int yields;
    private boolean spent;
    private long stayUntil;

    Worker(Floor floor, Runner runner) {
        this.floor = floor;
        this.runner = runner;
        this.cpuSeen = floor.tuning.kind() == PoolKind.FORK_JOIN ? -1 : 0;
    }

    static boolean isWorkerOf(Floor floor) {
        Worker worker = CURRENT.get();
        return worker != null && worker.floor == floor;
    }

    static void markCurrentTaskFailed(Throwable failure) {
        Worker worker = CURRENT.get();
        if (worker != null) {
            worker.result.caught = failure;
        }
    }

    /** Runs a task of some pool on this thread, so that what it marks as failed is not the task around it. */
    static void runNested(Result inner, Runnable task) {
        Worker worker = CURRENT.get();
        if (worker == null) {
            task.run();
            return;
        }
        Result outer = worker.result;
        worker.result = inner;
        try {
            task.run();
        } finally {
            worker.result = outer;
        }
    }

    /** The worker that this thread is, if any. */
    static @Nullable Worker current() {
        return CURRENT.get();
    }

    boolean runsLongLived() {
        return task != null && task.route().longLived();
    }

    long busyTime(long now) {
        return busyBefore + (task == null ? 0 : Math.max(0, now - startedAt));
    }

    Thread thread() {
        return requireNonNull(thread);
    }

    void wake() {
        woken = true;
        LockSupport.unpark(thread);
    }

    void interrupt() {
        if (floor.tuning.kind() == PoolKind.FORK_JOIN) {
            // Its thread may be helping with the forks of any task.
            return;
        }
        try {
            thread().interrupt();
        } catch (Throwable thrown) {
            floor.chores.tell(() -> Guard.report(thrown));
        }
    }

    void attach(Thread own) {
        thread = own;
        freeSince = floor.clock.now();
    }

    @Override
    public void run() {
        attach(Thread.currentThread());
        // A fork-join thread that waits for a fork may run another worker meanwhile.
        Worker outer = CURRENT.get();
        CURRENT.set(this);
        try {
            do {
                for (Task task = seek(); task != null; ) {
                    task = perform(task);
                }
            } while (rest());
        } catch (Throwable thrown) {
            leave(true);
            throw thrown;
        } finally {
            CURRENT.set(outer);
        }
    }

    /** Reports to the floor, and begins a task if there is one. */
    @Nullable
    Task seek() {
        return seek(floor.clock.now());
    }

    private @Nullable Task seek(long now) {
        floor.lock();
        try {
            floor.crew.report(this);
            return next(now);
        } finally {
            floor.unlockAsWorker();
        }
    }

    private @Nullable Task next(long now) {
        Thread.interrupted();
        // A virtual thread serves one task. One that was given up for not starting serves none.
        spent = index < 0 || (streak > 0 && floor.tuning.kind() == PoolKind.VIRTUAL);
        if (spent) {
            return null;
        }
        Task task = floor.begin(this, now);
        if (task == null) {
            woken = false;
            stayUntil = freeSince + floor.crew.patience();
            floor.crew.rest(this, looksAgain());
        }
        return task;
    }

    /** Runs a task and ends it, and returns the next. */
    @Nullable
    Task perform(Task task) {
        TaskFuture<?> future = task.future();
        Result ran = result;
        runner.run(task, ran);
        Schedule<?> schedule = task.schedule();
        if (schedule != null) {
            schedule.ran(ran.thrown);
        }
        long now = floor.clock.now();
        runner.timed(startedAt - task.acceptedAt, Math.max(0, now - startedAt));
        PoolSnapshot.Failure failure = ran.describeFailure();
        streak = Math.min(streak + 1, LEAST_STREAK);
        yields = Math.min(yields + 1, MOST_YIELDS);
        floor.lock();
        try {
            freeSince = Math.max(now, startedAt);
            boolean decisive = floor.end(task, failure == null ? Outcome.SUCCEEDED : Outcome.FAILED, freeSince);
            if (decisive && failure != null) {
                floor.ledger.lastFailure = failure;
            }
            if (future == null || !decisive) {
                return next(freeSince);
            }
            // No next task yet: it would be stranded behind a dependent stage that blocks.
            Thread.interrupted();
            future.decide(ran.value, ran.thrown);
            floor.crew.sendToTell(this, future.hasStages(), freeSince);
        } finally {
            ran.clear();
            floor.unlockAsWorker();
        }
        ran.leftClean = false;
        boolean instant = failure == null && future.getNumberOfDependents() == 0;
        if (future.hasStages()) {
            floor.crew.threads.runAside(() -> runner.publish(future));
        } else {
            runner.publish(future);
        }
        // The clock is the dearest thing on this path.
        return instant ? seek(freeSince) : seek();
    }

    private boolean looksAgain() {
        return streak >= LEAST_STREAK && yields > 0;
    }

    /** Waits for work, and returns false if the worker has retired instead. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    private boolean rest() {
        if (spent) {
            return !leave(true);
        }
        if (looksAgain()) {
            yields--;
            Thread.yield();
            return true;
        }
        streak = 0;
        yields = 0;
        for (long now = freeSince; !woken; now = floor.clock.now()) {
            if (now >= stayUntil) {
                return !leave(false);
            }
            Thread.interrupted();
            if (stayUntil >= Timekeeper.NEVER) {
                LockSupport.park(floor);
            } else {
                LockSupport.parkNanos(floor, stayUntil - floor.clock.now());
            }
        }
        return true;
    }

    /** Retires, unless there is work after all, or others have left first. */
    private boolean leave(boolean regardless) {
        floor.lockAll();
        try {
            floor.crew.report(this);
            boolean leaving =
                    regardless || (floor.starting.isEmpty() && floor.clock.now() >= freeSince + floor.crew.patience());
            if (leaving) {
                floor.crew.dismiss(this);
            }
            return leaving;
        } finally {
            floor.unlockAsWorker();
        }
    }
}
