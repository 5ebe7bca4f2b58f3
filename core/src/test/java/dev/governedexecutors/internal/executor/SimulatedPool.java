package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.internal.diagnosis.Sample;
import dev.governedexecutors.internal.diagnosis.ThreadMeter;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The real engine with no threads: the test's own thread takes each worker's steps, on a fake clock. */
final class SimulatedPool {
    private static final Thread NEVER_STARTED = new Thread(() -> {});

    final FakeTimer clock;
    final Pool pool;

    private final Deque<Worker> free = new ArrayDeque<>();

    /** A task. Its work is given what to call when it ends, with whether it succeeded. */
    static final class Job implements Runnable {
        static final Job STUCK = new Job((clock, end) -> {});

        private final BiConsumer<FakeTimer, Consumer<Boolean>> work;
        private boolean fails;

        private Job(BiConsumer<FakeTimer, Consumer<Boolean>> work) {
            this.work = work;
        }

        Job(Consumer<Consumer<Boolean>> work) {
            this((clock, end) -> work.accept(end));
        }

        static Job of(Duration time) {
            return new Job((clock, end) -> clock.at(clock.now() + time.toNanos(), () -> end.accept(true)));
        }

        @Override
        public void run() {
            if (fails) {
                throw failure();
            }
        }
    }

    SimulatedPool(PoolBuilder builder) {
        this(builder, new FakeTimer(), (workers, busy) -> Sample.Cpu.UNKNOWN);
    }

    SimulatedPool(PoolBuilder builder, FakeTimer clock, ThreadMeter meter) {
        this.clock = clock;
        ThreadSource threads = new ThreadSource() {
            @Override
            public void launch(Runnable worker, Runnable abandon) {
                SimulatedPool.this.launch((Worker) worker);
            }

            @Override
            public ThreadMeter newMeter() {
                return meter;
            }
        };
        pool = Pools.start(builder.settings(), threads, new PoolHost() {}, clock);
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

    /** Makes an asynchronous call that does such work. */
    void call(Consumer<Consumer<Boolean>> work, Runnable onRefusal) {
        var unused = pool.callAsync(() -> {
                    CompletableFuture<Boolean> stage = new CompletableFuture<>();
                    work.accept(succeeded -> {
                        var unusedFirst = succeeded ? stage.complete(true) : stage.completeExceptionally(failure());
                    });
                    return stage;
                })
                .whenComplete((value, thrown) -> {
                    if (thrown instanceof Refusal) {
                        onRefusal.run();
                    }
                });
    }

    private static RuntimeException failure() {
        return new RuntimeException("Simulated.", null, false, false) {};
    }

    int limit() {
        return pool.snapshot().limit();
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
        Job job = (Job) task.original();
        job.work.accept(clock, succeeded -> {
            job.fails = !succeeded;
            proceed(worker, worker.runTask(task));
            dispatch();
        });
    }
}
