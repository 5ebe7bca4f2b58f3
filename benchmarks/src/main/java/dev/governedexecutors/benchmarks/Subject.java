package dev.governedexecutors.benchmarks;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A running pool under measurement.
 *
 * @param timed how many tasks its own instrumentation has timed, to show that it is on
 */
record Subject(ExecutorService pool, LongSupplier timed, AutoCloseable stop) implements AutoCloseable {

    /** Gives a plain executor the JDK's {@code submit}. */
    static ExecutorService withSubmit(Executor executor) {
        return new AbstractExecutorService() {
            @Override
            public void execute(Runnable task) {
                executor.execute(task);
            }

            @Override
            public void shutdown() {
                throw new UnsupportedOperationException("Close the subject.");
            }

            @Override
            public List<Runnable> shutdownNow() {
                throw new UnsupportedOperationException("Close the subject.");
            }

            @Override
            public boolean isShutdown() {
                return false;
            }

            @Override
            public boolean isTerminated() {
                return false;
            }

            @Override
            public boolean awaitTermination(long timeout, TimeUnit unit) {
                return false;
            }
        };
    }

    /** Takes every thread and place with a task that waits for a permit. */
    void fill(int threads, int places, Semaphore released) throws InterruptedException {
        Semaphore started = new Semaphore(0);
        for (int i = 0; i < threads + places; i++) {
            pool.execute(() -> {
                started.release();
                released.acquireUninterruptibly();
            });
            started.acquire(i < threads ? 1 : 0);
        }
    }

    @Override
    public void close() {
        try {
            stop.close();
        } catch (Exception e) {
            throw new IllegalStateException("The pool did not stop.", e);
        }
    }
}
