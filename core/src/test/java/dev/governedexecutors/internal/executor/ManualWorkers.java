package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.limiter.Runner;
import dev.governedexecutors.internal.limiter.WhenFull;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.PoolHost;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pool on a fake clock whose workers take a step only when the test's thread makes them. */
final class ManualWorkers {
    final FakeTimer clock = new FakeTimer();
    final Pool pool;

    private final List<Worker> workers = new ArrayList<>();
    private final Map<Worker, Task> tasks = new HashMap<>();
    private final Thread neverStarted = new Thread(() -> {});
    private boolean nextStartFails;

    ManualWorkers(PoolBuilder builder) {
        pool = Pools.start(builder.settings(), (worker, abandon) -> launch((Worker) worker), new PoolHost() {}, clock);
    }

    private void launch(Worker worker) {
        if (nextStartFails) {
            nextStartFails = false;
            throw new IllegalStateException("no thread");
        }
        worker.setThread(neverStarted);
        workers.add(worker);
    }

    void failNextStart(boolean fails) {
        nextStartFails = fails;
    }

    /** Has one worker end its task or take one, or retire if it should. */
    void step(int which) {
        if (workers.isEmpty()) {
            return;
        }
        Worker worker = workers.get(which % workers.size());
        Task task = tasks.remove(worker);
        task = task == null ? worker.takeTask() : worker.runTask(task);
        if (task != null) {
            tasks.put(worker, task);
        } else if (worker.retireWhenPossible(worker.instruction() == Runner.Instruction.RETIRE)) {
            workers.remove(worker);
        }
    }

    /** Submits as under {@code block}, without waiting. */
    Admission submitOrBlock(Runnable body, TaskOptions options) {
        return pool.engine().limiter().admit(new Task(body, options), options, (task, any) -> WhenFull.BLOCK);
    }
}
