package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.engine.overload.Cohort;
import dev.governedexecutors.engine.sync.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One thread's life in a pool: take a task, run it, end it, and rest when there is none. */
final class Worker implements Runnable {
    private static final VarHandle IN_HAND = Handles.of(MethodHandles.lookup(), Worker.class, "inHand", boolean.class);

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

    private final Repose repose = new Repose();

    /** Its task has begun on the floor, but waits for the worker to complete the last one's future. Set under the lock. */
    private boolean inHand;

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

    private boolean owesResult;
    private boolean spent;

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
        repose.wake(thread());
    }

    void endDoze() {
        repose.endDoze(thread());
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
        spent = index < 0 || servedItsOne();
        if (spent) {
            return null;
        }
        Task task = floor.begin(this, now);
        if (task == null) {
            if (repose.begin(now, freeSince + floor.crew.patience())) {
                floor.patrol.noteDozer(now);
            }
            floor.crew.rest(this, repose.looksAgain());
        }
        return task;
    }

    /** Runs a task, ends it, completes its future, and returns the next. */
    @Nullable
    Task perform(Task task) {
        TaskFuture<?> future = task.future();
        Task next = runAndEnd(task);
        return future != null && owesResult ? deliver(future, next) : next;
    }

    /** Returns the task that it has begun next, if any. */
    @Nullable
    Task runAndEnd(Task task) {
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
        repose.ranTask();
        floor.lock();
        try {
            freeSince = Math.max(now, startedAt);
            owesResult = floor.end(task, failure == null ? Outcome.SUCCEEDED : Outcome.FAILED, freeSince);
            if (owesResult && failure != null) {
                floor.ledger.lastFailure = failure;
            }
            if (future == null || !owesResult) {
                return next(freeSince);
            }
            future.decide(ran.value, ran.thrown);
            return nextInHand(future);
        } finally {
            ran.clear();
            floor.unlockAsWorker();
        }
    }

    /** Saves a second trip to the floor, where completing the future is expected to run no user code. */
    private @Nullable Task nextInHand(TaskFuture<?> future) {
        Thread.interrupted();
        Task next = future.isQuiet() && !servedItsOne() ? floor.begin(this, freeSince) : null;
        if (next == null) {
            floor.crew.sendToTell(this, future.hasStages(), freeSince);
        } else {
            inHand = true;
        }
        return next;
    }

    /** Completes the future of the task that has just ended, and returns the next task. */
    @Nullable
    Task deliver(TaskFuture<?> future, @Nullable Task begun) {
        result.leftClean = false;
        if (begun != null) {
            future.publish();
            // A stage may have come at the last moment, and set the flag. The pool interrupts no task that is in hand.
            Thread.interrupted();
            return claimFromHand() ? begun : seek();
        }
        boolean instant = future.isQuiet();
        if (future.hasStages()) {
            floor.crew.threads.runAside(() -> runner.publish(future));
        } else {
            runner.publish(future);
        }
        // The clock is the dearest thing on this path.
        return instant ? seek(freeSince) : seek();
    }

    /** True for just one caller: the worker, which then runs the task in hand, or the floor, which takes it back. */
    boolean claimFromHand() {
        return inHand && IN_HAND.compareAndSet(this, true, false);
    }

    private boolean servedItsOne() {
        return repose.hasJustWorked() && floor.tuning.kind() == PoolKind.VIRTUAL;
    }

    /** Waits for work, and returns false if the worker has retired instead. */
    private boolean rest() {
        return spent ? !leave(true) : repose.await(freeSince, floor.clock) || !leave(false);
    }

    /** Retires, unless there is work after all, or others have left first. */
    private boolean leave(boolean regardless) {
        floor.lockAll();
        try {
            floor.takeBack(this);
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
