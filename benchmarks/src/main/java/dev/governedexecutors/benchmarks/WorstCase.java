package dev.governedexecutors.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.benchmarks.Jmh.Score;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** How long a caller or another pool can be held up while the CPUs are busy, beside the JDK's pools. */
final class WorstCase {
    private static final int ROUNDS = 7;
    private static final int THREADS = 8;
    private static final long ROUND = TimeUnit.SECONDS.toNanos(4);

    private WorstCase() {}

    private interface Shape {
        double millis(boolean ours) throws Exception;
    }

    static String run() throws Exception {
        Table table = new Table(List.of("Milliseconds", "Governed", "The JDK's pools", "Ours ÷ the JDK's"));
        if (Runtime.version().feature() >= 21) {
            table.add(row("p99 of `execute`, 1,000 busy virtual callers", 3, WorstCase::busyVirtualCallers));
        }
        table.add(row("Longest gap in another pool's schedule, under a flood", 0, WorstCase::gapUnderAFlood));
        return table.markdown();
    }

    /** The two take turns, so that both meet the same machine. The first round warms them up, and is overwritten. */
    private static List<String> row(String name, int decimals, Shape shape) throws Exception {
        double[] ours = new double[ROUNDS];
        double[] jdk = new double[ROUNDS];
        for (int round = -1; round < ROUNDS; round++) {
            jdk[Math.max(0, round)] = shape.millis(false);
            ours[Math.max(0, round)] = shape.millis(true);
        }
        Score governed = Score.of(ours);
        Score peer = Score.of(jdk);
        return List.of(
                name,
                governed.text(decimals),
                peer.text(decimals),
                Table.figure(governed.median() / peer.median(), 2) + "x");
    }

    private static ExecutorService jdkPool(int places) {
        return new ThreadPoolExecutor(THREADS, THREADS, 60, SECONDS, new LinkedBlockingQueue<>(places));
    }

    private static PoolBuilder ourPool(int places) {
        return GovernedExecutor.builder("busy").maxSize(THREADS).queueCapacity(places);
    }

    /** Each caller computes for 0.5 ms, offers a task of 10 ms to a pool that is short of room, and pauses. */
    private static double busyVirtualCallers(boolean ours) throws Exception {
        ExecutorService pool =
                ours ? ourPool(100).maxWait(Duration.ofMillis(500)).build() : jdkPool(100);
        ExecutorService callers = VirtualThreads.newExecutor();
        Runnable task = () -> LockSupport.parkNanos(10_000_000);
        Queue<Long> times = new ConcurrentLinkedQueue<>();
        repeat(callers, 1_000, () -> {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(20_000_000));
            long end = System.nanoTime() + 500_000;
            long start;
            do {
                start = System.nanoTime();
            } while (start < end);
            offer(pool, task);
            times.add(System.nanoTime() - start);
        });
        stop(pool);
        Samples samples = new Samples();
        times.forEach(samples::add);
        return samples.percentileMillis(99);
    }

    /** 500 platform threads call {@code execute} without pause, while another pool runs a task every 10 ms. */
    @SuppressWarnings("FutureReturnValueIgnored") // Stopping the pool ends the schedule.
    private static double gapUnderAFlood(boolean ours) throws Exception {
        ExecutorService pool = ours ? ourPool(200_000).build() : jdkPool(200_000);
        ScheduledExecutorService other =
                ours ? GovernedExecutor.builder("other").buildScheduler() : new ScheduledThreadPoolExecutor(1);
        AtomicLong lastRun = new AtomicLong(System.nanoTime());
        AtomicLong longest = new AtomicLong();
        Runnable tick = () -> {
            long now = System.nanoTime();
            longest.accumulateAndGet(now - lastRun.getAndSet(now), Math::max);
        };
        other.scheduleWithFixedDelay(tick, 0, 10, MILLISECONDS);
        repeat(Executors.newCachedThreadPool(), 500, () -> offer(pool, () -> {}));
        // A gap that is still open counts too.
        tick.run();
        stop(other);
        stop(pool);
        return (double) longest.get() / 1e6;
    }

    private static void offer(Executor pool, Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException expected) {
            // Being refused is part of what is measured.
        }
    }

    /** Has that many threads repeat the step for one round, from the moment that all of them exist. */
    private static void repeat(ExecutorService threads, int count, Runnable step) throws InterruptedException {
        Semaphore go = new Semaphore(0);
        AtomicBoolean over = new AtomicBoolean();
        for (int i = 0; i < count; i++) {
            threads.execute(() -> {
                go.acquireUninterruptibly();
                while (!over.get()) {
                    step.run();
                }
            });
        }
        go.release(count);
        NANOSECONDS.sleep(ROUND);
        over.set(true);
        threads.shutdown();
        awaitEnd(threads);
    }

    private static void stop(ExecutorService pool) throws InterruptedException {
        pool.shutdownNow();
        awaitEnd(pool);
    }

    private static void awaitEnd(ExecutorService pool) throws InterruptedException {
        if (!pool.awaitTermination(60, SECONDS)) {
            throw new IllegalStateException(pool + " did not stop.");
        }
    }
}
