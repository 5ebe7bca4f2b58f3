package dev.governedexecutors.benchmarks;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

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
}
