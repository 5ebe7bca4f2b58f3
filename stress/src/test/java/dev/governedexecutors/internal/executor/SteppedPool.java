package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.spi.Permit;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;

/** The real engine as Lincheck drives it: no thread starts, and each step of a worker is an operation. */
public final class SteppedPool {
    private static final int SLOTS = 2;
    private static final int PLACES = 2;
    private static final PoolSettings SETTINGS = GovernedExecutor.builder("stepped")
            .maxSize(SLOTS)
            .coreSize(SLOTS)
            .prestart(true)
            .queueCapacity(PLACES)
            .settings();
    private static final Thread NEVER_STARTED = new Thread(() -> {});

    private record Job(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private final List<Worker> workers = new ArrayList<>();
    private final Pool pool = Pools.start(SETTINGS, this::launch, new PoolHost() {}, new ManualTimer(Duration.ZERO));
    private final Task[] tasks = new Task[SLOTS];

    /** Has the key's turn, and runs until it is cancelled. */
    private final Future<?> endless = pool.withKey("key").submit(new Job(0));

    /** Waits for that key, and then keeps its slot. */
    private final Future<?> asyncCall = pool.withKey("key").callAsync(CompletableFuture::new);

    private Permit permit;

    private void launch(Runnable worker, Runnable abandon) {
        ((Worker) worker).setThread(NEVER_STARTED);
        workers.add((Worker) worker);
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
        return step(0);
    }

    @Operation(nonParallelGroup = "second")
    public int stepSecond() {
        return step(1);
    }

    /** Ends the worker's task, if it can end, and returns the number of the one that it has then, or -1. */
    private int step(int worker) {
        Task task = tasks[worker];
        if (task == null) {
            task = workers.get(worker).takeTask();
        } else if (task.future() == null || task.future().isCancelled()) {
            task = workers.get(worker).runTask(task);
        }
        tasks[worker] = task;
        return task == null ? -1 : task.future() != null ? 0 : ((Job) task.original()).number();
    }

    /** A call whose caller cannot wait. It holds its slot until the next such step. */
    @Operation(nonParallelGroup = "caller")
    public boolean stepCall() {
        if (permit != null) {
            permit.release(null);
            permit = null;
            return false;
        }
        try {
            permit = pool.acquire(pool.longLived());
            permit.leaveThread();
            return true;
        } catch (RejectedExecutionException refused) {
            return false;
        }
    }

    /** The asynchronous call may be queued, or may just have been started by whoever freed the key. */
    @Operation
    public boolean cancelAsyncCall() {
        return asyncCall.cancel(false);
    }

    @Operation
    public boolean cancel() {
        return endless.cancel(false);
    }

    @Operation
    public void resize(@Param(gen = IntGen.class, conf = "1:2") int slots) {
        pool.reconfigure(settings -> settings.maxSize(slots).coreSize(slots));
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
