package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualPromisesTest extends Promises {
    @Override
    protected PoolBuilder builder() {
        return super.builder().kind(PoolKind.VIRTUAL);
    }

    @Test
    void eachTaskHasANewVirtualThreadThatEndsWithIt() throws Exception {
        GovernedExecutor pool = start(sized(1, 10));
        List<CompletableFuture<Thread>> futures = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            futures.add(pool.submit(Thread::currentThread));
        }
        List<Thread> threads = futures.stream().map(CompletableFuture::join).toList();
        assertThat(threads).doesNotHaveDuplicates().allSatisfy(thread -> {
            assertThat(Thread.class.getMethod("isVirtual").invoke(thread)).isEqualTo(true);
            assertThat(thread.getName()).startsWith("test-");
        });
        until(() -> threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void theSubmitterIsRefusedAndNeverBlocked() {
        GovernedExecutor pool = start(sized(1, 10));
        occupy(pool, 1);
        for (int i = 0; i < 1_000; i++) {
            pool.tryExecute(NOTHING);
        }
        assertThat(pool.snapshot().queued()).isEqualTo(10);
        assertThat(pool.snapshot().tasks().rejected()).isEqualTo(990);
    }

    @Test
    void refusalsAndCancelsNeitherAddNorCostASlot() throws Exception {
        GovernedExecutor pool = start(sized(2, 3));
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            try {
                CompletableFuture<?> future = pool.submit(() -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    running.decrementAndGet();
                });
                if (random.nextBoolean()) {
                    future.cancel(true);
                }
            } catch (RejectedExecutionException expected) {
                idle(pool);
            }
        }
        assertThat(idle(pool).tasks().submitted()).isEqualTo(20_000);
        assertThat(most.get()).isBetween(1, 2);
        occupy(pool, 2);
    }

    @Test
    void farMoreTasksThanCarriersCanWaitForRoom() throws Exception {
        GovernedExecutor full =
                start(sized(1, 0).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(PoolSettings.NONE));
        Hold hold = occupy(full, 1);
        GovernedExecutor submitters = start(sized(1_001, 0));
        Hold counted = hold();
        counted.release();
        for (int i = 0; i < 1_000; i++) {
            submitters.execute(() -> {
                counted.run();
                full.execute(NOTHING);
            });
        }
        counted.awaitEntered(1_000);
        hold.release();
        idle(submitters);
        assertThat(idle(full).tasks().succeeded()).isEqualTo(1_001);
    }
}
