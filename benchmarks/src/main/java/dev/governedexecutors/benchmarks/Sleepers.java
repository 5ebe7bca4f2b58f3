package dev.governedexecutors.benchmarks;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolKind;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Many sleeping tasks on virtual threads, a limited number at once. Needs Java 21. */
final class Sleepers {
    static final int TASKS = 100_000;
    static final int LIMIT = 10_000;
    static final int SLEEP_MILLIS = 100;

    record Result(double millis, int peak) {
        /** The best time, but the worst peak: the bound must hold in every run. */
        Result merge(Result other) {
            return new Result(Math.min(millis, other.millis), Math.max(peak, other.peak));
        }
    }

    private Sleepers() {}

    static Result governed() throws InterruptedException {
        try (GovernedExecutor pool = GovernedExecutor.builder("sleepers")
                .kind(PoolKind.VIRTUAL)
                .maxSize(LIMIT)
                .queueCapacity(TASKS)
                .build()) {
            return run(pool);
        }
    }

    /** The permit is taken by the task's thread, which blocks no submitter, or else by the submitter. */
    static Result bare(boolean submitterWaits) throws InterruptedException {
        ExecutorService threads = VirtualThreads.newExecutor();
        Semaphore permits = new Semaphore(LIMIT);
        try {
            return run(task -> {
                if (submitterWaits) {
                    permits.acquireUninterruptibly();
                }
                threads.execute(() -> {
                    if (!submitterWaits) {
                        permits.acquireUninterruptibly();
                    }
                    try {
                        task.run();
                    } finally {
                        permits.release();
                    }
                });
            });
        } finally {
            threads.shutdown();
        }
    }

    private static Result run(Executor pool) throws InterruptedException {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger peak = new AtomicInteger();
        CountDownLatch done = new CountDownLatch(TASKS);
        long start = System.nanoTime();
        for (int i = 0; i < TASKS; i++) {
            pool.execute(() -> {
                peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                OpenLoop.sleepUntilNanoTime(System.nanoTime() + SLEEP_MILLIS * 1_000_000L);
                running.decrementAndGet();
                done.countDown();
            });
        }
        done.await();
        return new Result((System.nanoTime() - start) / 1e6, peak.get());
    }
}
