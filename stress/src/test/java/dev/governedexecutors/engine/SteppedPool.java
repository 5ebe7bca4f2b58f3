package dev.governedexecutors.engine;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;

/** The real engine as Lincheck drives it: no thread starts, and each step of a worker is an operation. */
public final class SteppedPool {
    private static final int SLOTS = 2;
    private static final int PLACES = 1;
    private static final PoolSettings SETTINGS = GovernedExecutor.builder("stepped")
            .maxSize(SLOTS)
            .queueCapacity(PLACES)
            .settings();
    private static final Thread NEVER_STARTED = new Thread(() -> {});

    private record Job(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private final Pool pool = Pool.start(SETTINGS, worker -> {}, null, new PoolHost() {}, new HandClock(Duration.ZERO));
    private final Worker first = worker();
    private final Worker second = worker();

    /** Has the key's turn, and runs until it is cancelled. */
    private final Future<?> endless = pool.withKey("key").submit(new Job(0));

    private Worker worker() {
        Worker worker = new Worker(pool.floor, pool.runner);
        worker.attach(NEVER_STARTED);
        return worker;
    }

    @Operation
    public boolean offer(@Param(gen = IntGen.class, conf = "1:9") int number) {
        return pool.tryExecute(new Job(number));
    }

    @Operation
    public boolean offerKeyed(@Param(gen = IntGen.class, conf = "11:19") int number) {
        return pool.withKey("key").tryExecute(new Job(number));
    }

    @Operation(nonParallelGroup = "first")
    public int stepFirst() {
        return step(first);
    }

    @Operation(nonParallelGroup = "second")
    public int stepSecond() {
        return step(second);
    }

    /** Ends the worker's task, if it can end, and returns the number of the one that it has then, or -1. */
    private int step(Worker worker) {
        Task task = worker.task;
        if (task == null) {
            task = worker.seek();
        } else if (canEnd(task)) {
            task = worker.perform(task);
        }
        return task == null ? -1 : task.future() != null ? 0 : ((Job) task.original()).number();
    }

    private boolean canEnd(Task task) {
        pool.floor.lock();
        boolean canEnd = task.future() == null || task.state == Task.LINGERING;
        pool.floor.release();
        return canEnd;
    }

    @Operation
    public boolean cancel() {
        return endless.cancel(false);
    }

    @Operation
    public void resize(@Param(gen = IntGen.class, conf = "1:2") int slots) {
        pool.reconfigure(settings -> settings.maxSize(slots));
    }

    @Operation
    public List<Number> counts() {
        PoolSnapshot now = pool.snapshot();
        PoolSnapshot.Tasks tasks = now.tasks();
        return List.of(
                now.active(),
                now.queued(),
                now.lingering(),
                tasks.submitted(),
                tasks.succeeded(),
                tasks.cancelled(),
                tasks.rejected());
    }

    @Validate
    public void boundsHoldAndCountsAddUp() {
        PoolSnapshot now = pool.snapshot();
        RacedPool.addingUp(now);
        if (now.active() > SLOTS || now.queued() > PLACES) {
            throw new AssertionError("A bound was passed: " + now);
        }
    }
}
