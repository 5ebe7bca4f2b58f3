package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.NamedThreadFactory;
import dev.governedexecutors.internal.concurrent.SharedTimer;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.logging.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs each worker as a task of a JDK work-stealing pool, so that what its tasks fork stays in that pool. */
final class ForkJoinThreads implements ThreadSource {
    private static final long FIRST_SIGNAL = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long SLOWEST_SIGNAL = TimeUnit.MILLISECONDS.toNanos(250);

    private final StealingPool pool;
    private final NamedThreadFactory names;
    private final NestedTasks nested;
    private final BoundedExecutor starter;
    private final Set<Launch> unstarted = ConcurrentHashMap.newKeySet();
    private final AtomicInteger largest = new AtomicInteger();

    /** Always on real time, since it is about real threads. */
    private final Alarm signalAlarm = SharedTimer.INSTANCE.newAlarm(this::signalSoon);

    private final AtomicBoolean watching = new AtomicBoolean();
    private final AtomicBoolean signalQueued = new AtomicBoolean();
    private volatile long signalDelay;

    ForkJoinThreads(Limiter limiter, NamedThreadFactory names, TaskInvoker invoker, Ticker ticker) {
        PoolSettings settings = limiter.settings().source();
        this.names = names;
        this.starter = limiter.background().starter();
        this.nested = new NestedTasks(limiter, invoker, ticker, this::launch);
        this.pool = new StealingPool(
                settings.maxSize(), Math.max(1, settings.keepAlive().toMillis()));
    }

    private final class StealingPool extends ForkJoinPool {

        /** With every spare thread in use, a thread that must wait helps first and then blocks. The JDK's default is to throw. */
        StealingPool(int parallelism, long keepAliveMillis) {
            super(
                    parallelism,
                    ForkJoinThreads.this::newThread,
                    null,
                    false,
                    0,
                    2 * parallelism,
                    // The JDK counts a thread that blocked after helping as runnable. With a lower minimum,
                    // it would let the last one that really runs block with neither a spare nor helping.
                    2 * parallelism,
                    saturated -> {
                        nested.helpBeforeBlocking();
                        return true;
                    },
                    keepAliveMillis,
                    MILLISECONDS);
        }

        /** The pool signals a thread only for a queue that was empty. */
        void signalAgain() {
            List<ForkJoinTask<?>> waiting = new ArrayList<>();
            for (ForkJoinTask<?> task; (task = pollSubmission()) != null; ) {
                if (!(task instanceof Signal)) {
                    waiting.add(task);
                }
            }
            waiting.add(new Signal());
            waiting.forEach(task -> Log.runGuarded(() -> execute(task)));
        }
    }

    @SuppressWarnings("serial")
    private static final class Signal extends RecursiveAction {
        @Override
        protected void compute() {}
    }

    /** Whoever takes it out of {@link #unstarted} runs or abandons it. */
    private final class Launch implements Runnable {
        private final Runnable body;
        private final Runnable abandon;

        Launch(Runnable body, Runnable abandon) {
            this.body = body;
            this.abandon = abandon;
        }

        @Override
        public void run() {
            if (unstarted.remove(this)) {
                body.run();
            }
        }

        void abandon() {
            if (unstarted.remove(this)) {
                abandon.run();
            }
        }
    }

    /** Made on a thread of its own: before Java 19, this class cannot decline its maker's inheritable thread-locals. */
    private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
        Semaphore done = new Semaphore(0);
        CompletableFuture<ForkJoinWorkerThread> thread = CompletableFuture.supplyAsync(
                () -> names.configure(new ForkJoinWorkerThread(owner) {}),
                task -> names.newUnnumberedThread(() -> {
                            try {
                                task.run();
                            } finally {
                                done.release();
                            }
                        })
                        .start());
        // Waiting in join would ask this very pool for a spare thread.
        done.acquireUninterruptibly();
        largest.accumulateAndGet(owner.getPoolSize(), Math::max);
        return requireNonNull(thread.getNow(null));
    }

    @Override
    public void launch(Runnable worker, Runnable abandon) {
        Launch launch = new Launch(worker, abandon);
        unstarted.add(launch);
        try {
            pool.execute(launch);
        } catch (RuntimeException | Error noThread) {
            if (pool.isShutdown()) {
                launch.abandon();
            } else if (unstarted.remove(launch)) {
                throw noThread;
            }
        }
        watch(FIRST_SIGNAL);
    }

    /**
     * Java 17's pool misses a task that is queued just as a thread goes idle, until some other thread finishes. That is
     * harmless for forks, but our other threads may block for good; so a worker that is slow to start is signalled again.
     */
    private void watch(long delay) {
        if (!unstarted.isEmpty() && watching.compareAndSet(false, true)) {
            signalDelay = delay;
            signalAlarm.set(SharedTimer.INSTANCE.now() + delay);
            signalAlarm.flush();
        }
    }

    private boolean signalSoon() {
        starter.executeOnce(signalQueued, () -> {
            signalQueued.set(false);
            watching.set(false);
            if (pool.isShutdown()) {
                unstarted.forEach(Launch::abandon);
            } else if (!unstarted.isEmpty()) {
                watch(Math.min(2 * signalDelay, SLOWEST_SIGNAL));
                pool.signalAgain();
            }
        });
        return true;
    }

    @Override
    public boolean ownsCurrentThread() {
        return ForkJoinTask.getPool() == pool;
    }

    @Override
    public void accepted(Task task) {
        if (ownsCurrentThread()) {
            nested.add(task);
        }
    }

    @Override
    public void runWithoutSlot(Runnable callbacks) {
        Runnable unblocked = () -> {
            nested.setHelping(true);
            callbacks.run();
        };
        nested.setHelping(false);
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean block() {
                    unblocked.run();
                    return true;
                }

                @Override
                public boolean isReleasable() {
                    return false;
                }
            });
        } catch (InterruptedException | RuntimeException | Error noSpareThread) {
            unblocked.run();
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
    public void shutdownNow() {
        pool.shutdownNow();
        unstarted.forEach(Launch::abandon);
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
