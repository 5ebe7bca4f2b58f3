package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many tasks, with cancels, timeouts, deadlines and resizes among them. {@code -Dsoak.tasks} says how many. */
class SoakTest extends PoolTestBase {
    private final LongAdder ran = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final LongAdder cancelled = new LongAdder();
    private final LongAdder unfinishedFutures = new LongAdder();
    private final Runnable count = ran::increment;

    @Test
    @Timeout(3_600)
    void everyCountAddsUpAndTheHeapStaysFlat() throws Exception {
        long tasks = Long.getLong("soak.tasks", 1_000_000);
        GovernedExecutor pool = start(sized(4, 2_000)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .blockTimeout(PoolSettings.NONE)
                .runTimeout(Duration.ofMillis(2)));
        long before = heapInUse();
        List<Background> producers = IntStream.range(0, 2)
                .mapToObj(seed -> background(() -> produce(pool, new SplittableRandom(seed), tasks / 2)))
                .toList();
        producers.forEach(producer -> producer.done().join());

        PoolSnapshot end = idle(pool);
        System.out.println(end.tasks());
        assertThat(end.tasks().submitted()).isEqualTo(tasks);
        assertThat(end.tasks().rejected()).isEqualTo(refused.sum());
        assertThat(end.tasks().cancelled()).isEqualTo(cancelled.sum()).isPositive();
        assertThat(end.tasks().timedOut()).isPositive();
        assertThat(end.runTime().count()).isEqualTo(ran.sum());
        assertThat(unfinishedFutures.sum()).isZero();
        log.clear();
        assertThat(heapInUse() - before).isLessThan(4_000_000);
    }

    private void produce(GovernedExecutor pool, SplittableRandom random, long tasks) {
        for (long i = 0; i < tasks; i++) {
            if (i % 50_000 == 0) {
                pool.reconfigure(
                        settings -> settings.maxSize(1 + random.nextInt(8)).queueCapacity(random.nextInt(200, 5_000)));
                addsUp(pool);
            }
            try {
                submitOne(pool, random, i);
            } catch (RejectedExecutionException e) {
                refused.increment();
            }
        }
    }

    private void submitOne(GovernedExecutor pool, SplittableRandom random, long number) {
        int choice = random.nextInt(100);
        if (number % 100_000 == 0) {
            watch(pool.submit(this::waitForTheTimeout));
        } else if (choice < 2) {
            cancelled.add(watch(pool.submit(count)).cancel(true) ? 1 : 0);
        } else if (choice < 3) {
            watch(pool.withDeadline(Duration.ofNanos(random.nextInt(1_000_000))).submit(count));
        } else if (choice < 4) {
            pool.withTenant(number % 7).withPriority(random.nextInt(3)).execute(count);
        } else if (choice < 10) {
            pool.withKey(number / 64).execute(count);
        } else {
            pool.execute(count);
        }
    }

    private void waitForTheTimeout() {
        ran.increment();
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
    }

    private CompletableFuture<?> watch(CompletableFuture<?> future) {
        unfinishedFutures.increment();
        future.whenComplete((value, thrown) -> unfinishedFutures.decrement());
        return future;
    }
}
