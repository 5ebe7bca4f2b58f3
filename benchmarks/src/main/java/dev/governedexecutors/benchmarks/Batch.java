package dev.governedexecutors.benchmarks;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.openjdk.jmh.infra.Blackhole;

/** Hands a pool some empty tasks and waits until all have run. */
final class Batch {
    private Batch() {}

    static void run(Executor pool, int size) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(size);
        for (int i = 0; i < size; i++) {
            // A new object each time, as in real use: Dynamic TP keys its stopwatches by task.
            pool.execute(done::countDown);
        }
        done.await();
    }

    /** With tasks that each burn that many of JMH's tokens, about two nanoseconds apiece. */
    static void run(Executor pool, int size, int tokens) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(size);
        for (int i = 0; i < size; i++) {
            pool.execute(() -> {
                Blackhole.consumeCPU(tokens);
                done.countDown();
            });
        }
        done.await();
    }
}
