package dev.governedexecutors.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.PoolSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs each worker as a task of a JDK work-stealing pool, so that what its tasks fork stays in that pool. */
final class ForkJoinThreads implements Threads {
    private final ForkJoinPool pool;
    private final NamedThreads names;
    private final Timekeeper clock;
    private final AtomicInteger largest = new AtomicInteger();

    ForkJoinThreads(PoolSettings settings, @Nullable ClassLoader classLoader, Timekeeper clock) {
        int parallelism = settings.maxSize();
        this.names = new NamedThreads(settings.threadNamePrefix(), settings.daemon(), classLoader);
        this.clock = clock;
        // With every spare thread in use, a join blocks; the JDK's default is to throw.
        this.pool = new ForkJoinPool(
                parallelism,
                this::newThread,
                null,
                false,
                0,
                2 * parallelism,
                parallelism,
                saturated -> true,
                Math.max(1, settings.keepAlive().toMillis()),
                MILLISECONDS);
    }

    /** Made on a courier: before Java 19, this class of thread cannot decline its maker's inheritable thread-locals. */
    private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
        Semaphore done = new Semaphore(0);
        CompletableFuture<ForkJoinWorkerThread> thread = CompletableFuture.supplyAsync(
                () -> names.dress(new ForkJoinWorkerThread(owner) {}),
                task -> clock.handOff(() -> {
                    task.run();
                    done.release();
                }));
        // Waiting in join would ask this very pool for a spare thread.
        done.acquireUninterruptibly();
        largest.accumulateAndGet(owner.getPoolSize(), Math::max);
        return thread.join();
    }

    @Override
    public void launch(Worker worker) {
        pool.execute(worker);
    }

    @Override
    public void runAside(Runnable callbacks) {
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean block() {
                    callbacks.run();
                    return true;
                }

                @Override
                public boolean isReleasable() {
                    return false;
                }
            });
        } catch (InterruptedException stopping) {
            callbacks.run();
        }
    }

    @Override
    public int size(int workers) {
        return pool.isShutdown() ? 0 : pool.getPoolSize();
    }

    @Override
    public int largest(int workers) {
        return largest.get();
    }

    @Override
    public long steals() {
        return pool.getStealCount();
    }

    @Override
    public void shutdown() {
        pool.shutdown();
    }

    @Override
    public boolean awaitTermination(long nanos) throws InterruptedException {
        pool.shutdown();
        return pool.awaitTermination(nanos, NANOSECONDS);
    }
}
