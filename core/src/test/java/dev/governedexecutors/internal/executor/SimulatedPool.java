package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;

/** The real engine with no threads: the test's own thread takes each worker's steps, on a fake clock. */
final class SimulatedPool {
    static final long STUCK = Ticker.NEVER;

    private static final Thread NEVER_STARTED = new Thread(() -> {});

    final FakeTimer clock = new FakeTimer();
    final Pool pool;

    private final Deque<Worker> free = new ArrayDeque<>();
    private int calling;

    /**
     * A task.
     *
     * @param time how long it takes, given how many are then in progress, itself included
     */
    record Job(IntToLongFunction time, Runnable onEnd) implements Runnable {
        static Job of(Duration time) {
            return new Job(concurrency -> time.toNanos(), () -> {});
        }

        @Override
        public void run() {
            onEnd.run();
        }
    }

    SimulatedPool(PoolBuilder builder) {
        pool = Pools.start(builder.settings(), (worker, abandon) -> launch((Worker) worker), new PoolHost() {}, clock);
    }

    private void launch(Worker worker) {
        worker.setThread(NEVER_STARTED);
        free.push(worker);
    }

    boolean offer(Job job) {
        return offer(pool, job);
    }

    boolean offer(PoolView view, Job job) {
        boolean accepted = view.tryExecute(job);
        dispatch();
        return accepted;
    }

    /** Offers that many at one instant, and returns how many were accepted. */
    int burst(int tasks, Job job) {
        int accepted = 0;
        for (int i = 0; i < tasks; i++) {
            accepted += offer(job) ? 1 : 0;
        }
        return accepted;
    }

    /** Offers tasks evenly for a time, and returns how many were accepted. */
    int stream(int perSecond, Duration time, Job job) {
        int accepted = 0;
        for (long i = 0; i < time.toMillis() * perSecond / 1_000; i++) {
            clock.advance(Duration.ofSeconds(1).dividedBy(perSecond));
            accepted += offer(job) ? 1 : 0;
        }
        return accepted;
    }

    CompletableFuture<?> submit(PoolView view, Job job) {
        CompletableFuture<?> future = view.submit(job);
        dispatch();
        return future;
    }

    /** Has free workers look for a task until one finds none. */
    private void dispatch() {
        for (Task task; !free.isEmpty() && (task = free.peek().takeTask()) != null; ) {
            proceed(free.pop(), task);
        }
    }

    private void proceed(Worker worker, Task task) {
        if (task == null) {
            free.push(worker);
            return;
        }
        long time = ((Job) task.original()).time().applyAsLong(calling + 1);
        if (time != STUCK) {
            calling++;
            clock.at(clock.now() + time, () -> {
                calling--;
                proceed(worker, worker.runTask(task));
                dispatch();
            });
        }
    }
}
