package dev.governedexecutors.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.PoolSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs each worker as a task of a JDK work-stealing pool, so that what its tasks fork stays in that pool. */
final class ForkJoinThreads implements Threads {
    /** Always real time, since it is about real threads. */
    private static final Timekeeper CLOCK = Watchdog.SHARED;

    private static final long FIRST_NUDGE = 2_000_000;

    private final Stealing pool;
    private final NamedThreads names;
    private final AtomicInteger unstarted = new AtomicInteger();
    private final AtomicBoolean watching = new AtomicBoolean();
    private final AtomicInteger largest = new AtomicInteger();

    ForkJoinThreads(PoolSettings settings, @Nullable ClassLoader classLoader) {
        int parallelism = settings.maxSize();
        this.names = new NamedThreads(settings.threadNamePrefix(), settings.daemon(), classLoader);
        this.pool = new Stealing(
                parallelism, this::newThread, Math.max(1, settings.keepAlive().toMillis()));
    }

    /** Made on a courier: before Java 19, this class of thread cannot decline its maker's inheritable thread-locals. */
    private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
        Semaphore done = new Semaphore(0);
        CompletableFuture<ForkJoinWorkerThread> thread = CompletableFuture.supplyAsync(
                () -> names.dress(new ForkJoinWorkerThread(owner) {}),
                task -> CLOCK.handOff(() -> {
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
        unstarted.incrementAndGet();
        AtomicBoolean counted = new AtomicBoolean(true);
        Runnable started = () -> unstarted.addAndGet(counted.getAndSet(false) ? -1 : 0);
        try {
            pool.execute(() -> {
                started.run();
                worker.run();
            });
        } catch (RuntimeException | Error noThread) {
            started.run();
            throw noThread;
        }
        watch(FIRST_NUDGE);
    }

    /**
     * Java 17's pool misses a task that is queued just as a thread goes idle, until some other thread finishes. That is
     * harmless for forks, but our other threads may block for good; so a worker that is slow to start is queued again.
     */
    private void watch(long delay) {
        if (unstarted.get() > 0 && watching.compareAndSet(false, true)) {
            CLOCK.at(
                    CLOCK.now() + delay,
                    () -> CLOCK.handOff(() -> {
                        watching.set(false);
                        if (unstarted.get() > 0 && !pool.isShutdown()) {
                            watch(Math.min(2 * delay, Patrol.PERIOD));
                            Guard.run(pool::signalAgain);
                        }
                    }));
        }
    }

    private static final class Stealing extends ForkJoinPool {
        /** With every spare thread in use, a join blocks; the JDK's default is to throw. */
        Stealing(int parallelism, ForkJoinWorkerThreadFactory factory, long keepAliveMillis) {
            super(
                    parallelism,
                    factory,
                    null,
                    false,
                    0,
                    2 * parallelism,
                    parallelism,
                    saturated -> true,
                    keepAliveMillis,
                    MILLISECONDS);
        }

        /** The pool signals only for a queue that was empty. */
        void signalAgain() {
            List<ForkJoinTask<?>> waiting = new ArrayList<>();
            for (ForkJoinTask<?> task; (task = pollSubmission()) != null; ) {
                waiting.add(task);
            }
            waiting.add(ForkJoinTask.adapt(() -> {}));
            waiting.forEach(task -> Guard.run(() -> execute(task)));
        }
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
        return pool.isTerminated() ? 0 : pool.getPoolSize();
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
    public boolean isTerminated() {
        return pool.isTerminated();
    }

    @Override
    public boolean awaitTermination(long nanos) throws InterruptedException {
        pool.shutdown();
        return pool.awaitTermination(nanos, NANOSECONDS);
    }
}
