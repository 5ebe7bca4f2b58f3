package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.TaskRefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;

/** Nanoseconds for one operation, with few and with very many tasks waiting. */
final class DeepQueues {
    private static final int[] DEPTHS = {100, 10_000, 1_000_000};
    private static final int ATTEMPTS = 5;
    private static final Random RANDOM = new Random(1);

    private DeepQueues() {}

    /** A pool whose one thread is held while its queue fills. */
    private static final class Blocked implements AutoCloseable {
        final Semaphore released = new Semaphore(0);
        final GovernedExecutor pool = GovernedExecutor.builder("deep")
                .maxSize(1)
                .queueCapacity(2_000_000)
                .build();

        Blocked() {
            pool.execute(released::acquireUninterruptibly);
        }

        @Override
        public void close() {
            released.release();
            pool.shutdownNow();
        }
    }

    static String run() {
        Table table = new Table(List.of("Nanoseconds a task, with this many waiting", "100", "10,000", "1,000,000"));
        row(table, "Cancel, in random order", DeepQueues::cancel);
        row(table, "Expire", depth -> expire(depth, ATTEMPTS));
        row(
                table,
                "Dispatch by key, ten tasks a key",
                depth -> drain(depth, (pool, i) -> pool.withKey(i % (depth / 10))));
        row(
                table,
                "Dispatch by priority, of 100",
                depth -> drain(depth, (pool, i) -> pool.withPriority(RANDOM.nextInt(100))));
        return table.markdown();
    }

    private static void row(Table table, String operation, IntToDoubleFunction nanos) {
        List<String> cells = new ArrayList<>(List.of(operation));
        // Warms the code up.
        double unused = nanos.applyAsDouble(100_000);
        for (int depth : DEPTHS) {
            // A short round takes microseconds, and the first ones may meet the compiler.
            double[] rounds = new double[depth < 1_000_000 ? 101 : 3];
            for (int i = 0; i < rounds.length; i++) {
                rounds[i] = nanos.applyAsDouble(depth);
            }
            cells.add(figure(Jmh.Score.of(rounds).median(), 0));
        }
        table.add(cells);
    }

    private static double cancel(int depth) {
        try (Blocked blocked = new Blocked()) {
            List<CompletableFuture<?>> futures = new ArrayList<>();
            for (int i = 0; i < depth; i++) {
                futures.add(blocked.pool.submit(() -> {}));
            }
            Collections.shuffle(futures, RANDOM);
            List<CompletableFuture<?>> some = futures.subList(0, Math.min(depth / 2, 50_000));
            blocked.pool.snapshot();
            long start = System.nanoTime();
            some.forEach(future -> future.cancel(false));
            return (double) (System.nanoTime() - start) / some.size();
        }
    }

    /** If the machine pauses while the tasks are submitted, the pool foresees that they will expire, and refuses them. */
    private static double expire(int depth, int attempts) {
        try {
            return expire(depth);
        } catch (TaskRefusedException foreseen) {
            if (attempts == 1) {
                throw foreseen;
            }
            return expire(depth, attempts - 1);
        }
    }

    /** Fifty tasks expire together, from among others with later deadlines; timed until all their futures have failed. */
    private static double expire(int depth) {
        try (Blocked blocked = new Blocked()) {
            long at = System.nanoTime() + 100_000_000 + 2_000L * depth;
            CompletableFuture<?>[] expiring = new CompletableFuture<?>[50];
            Arrays.setAll(
                    expiring,
                    i -> blocked.pool
                            .withDeadline(Duration.ofNanos(at - System.nanoTime()))
                            .submit(() -> {}));
            PoolView patient = blocked.pool.withDeadline(Duration.ofDays(300));
            for (int i = expiring.length; i < depth; i++) {
                patient.execute(() -> {});
            }
            CompletableFuture.allOf(expiring).exceptionally(expired -> null).join();
            return (double) (System.nanoTime() - at) / expiring.length;
        }
    }

    private static double drain(int depth, BiFunction<GovernedExecutor, Integer, PoolView> view) {
        try (Blocked blocked = new Blocked()) {
            CountDownLatch done = new CountDownLatch(depth);
            for (int i = 0; i < depth; i++) {
                view.apply(blocked.pool, i).execute(done::countDown);
            }
            blocked.pool.snapshot();
            long start = System.nanoTime();
            blocked.released.release();
            done.await();
            return (double) (System.nanoTime() - start) / depth;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
