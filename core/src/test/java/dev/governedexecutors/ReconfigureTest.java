package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReconfigureTest extends PoolTestBase {

    @Test
    void growingAndShrinkingUnderLoadLoseNoTask() throws Exception {
        GovernedExecutor pool = start(sized(4, 100).coreSize(2));
        Hold hold = hold();
        IntStream.range(0, 50).forEach(i -> pool.execute(hold));
        pool.reconfigure(settings -> settings.coreSize(8).maxSize(16));
        hold.awaitEntered(16);
        pool.reconfigure(settings -> settings.coreSize(1).maxSize(1).queueCapacity(2));
        assertThat(List.of(pool.snapshot().active(), pool.snapshot().queued())).containsExactly(16, 34);
        refused(QUEUE_FULL, () -> pool.execute(NOTHING));
        hold.release();
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(50);
        until(() -> pool.snapshot().poolSize() == 1);
        assertThat(logLines())
                .contains("Pool 'test' was changed: max-size 16 -> 1, core-size 8 -> 1, queue-capacity 100 -> 2.");
    }

    @Test
    void aWrongChangeIsRefusedWhole() {
        GovernedExecutor pool = start(sized(4, 100).coreSize(2));
        PoolSettings before = pool.settings();
        assertThatThrownBy(() -> pool.reconfigure(
                        settings -> settings.queueCapacity(5).coreSize(8).maxSize(4)))
                .hasMessageContaining("core-size is 8, above max-size 4");
        assertThatThrownBy(
                        () -> pool.reconfigure(settings -> settings.maxSize(9).daemon(true)))
                .hasMessageContaining("daemon is false, and cannot change");
        assertThat(pool.settings()).isSameAs(before);
        assertThatThrownBy(() -> start(sized(2, 2).kind(PoolKind.FORK_JOIN)).reconfigure(fork -> fork.maxSize(3)))
                .hasMessageContaining("cannot change while a fork-join pool runs");
    }

    @Test
    void theHostCanRefuseAChange() {
        GovernedExecutor pool = start(sized(4, 100).host(new PoolHost() {
            @Override
            public void reconfigure(PoolSettings settings, Runnable apply) {
                throw new IllegalArgumentException(settings.maxSize() + " is too many");
            }
        }));
        assertThatThrownBy(() -> pool.reconfigure(settings -> settings.maxSize(9)))
                .hasMessage("9 is too many");
        assertThat(pool.snapshot().limit()).isEqualTo(4);
    }

    @Test
    void moreRoomAdmitsABlockedSubmitterAndANewPolicyAppliesAtOnce() throws Exception {
        GovernedExecutor pool =
                start(sized(1, 0).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(PoolSettings.NONE));
        occupy(pool, 1);
        Background blocked = background(() -> pool.execute(NOTHING)).parked();
        pool.reconfigure(settings -> settings.queueCapacity(1).rejectionPolicy(RejectionPolicy.ABORT));
        result(blocked.done());
        refused(QUEUE_FULL, () -> pool.execute(NOTHING));
    }

    @Test
    void aNewRunTimeoutReachesATaskThatIsAlreadyRunning() {
        GovernedExecutor pool = start(sized(1, 0));
        Hold hold = hold();
        CompletableFuture<?> stuck = pool.submit(hold);
        hold.awaitEntered(1);
        pool.reconfigure(settings -> settings.runTimeout(Duration.ofMillis(1)));
        assertThat(failureOf(stuck)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aSettingCanReturnToItsDefaultAndASizeReplacesSizing() {
        GovernedExecutor pool = start(builder().queueCapacity(7).sizing(Duration.ofMillis(160), Duration.ofMillis(40)));
        pool.reconfigure(settings -> settings.unset(Setting.QUEUE_CAPACITY).maxSize(3));
        assertThat(List.of(pool.settings().queueCapacity(), pool.snapshot().limit()))
                .containsExactly(100, 3);
    }

    @Test
    void aThousandRandomChangesUnderLoadBreakNoPromise() throws Exception {
        GovernedExecutor pool = start(sized(4, 16));
        AtomicBoolean going = new AtomicBoolean(true);
        AtomicLong owed = new AtomicLong();
        AtomicInteger running = new AtomicInteger();
        AtomicInteger faults = new AtomicInteger();
        List<Background> producers = IntStream.range(0, 2)
                .mapToObj(key -> background(() -> {
                    long[] last = {0};
                    for (long i = 1; going.get(); i++) {
                        long number = i;
                        boolean keyed = i % 2 == 0;
                        boolean accepted = (keyed ? pool.withKey(key) : pool).tryExecute(() -> {
                            faults.addAndGet(running.incrementAndGet() > 8 || (keyed && last[0] >= number) ? 1 : 0);
                            if (keyed) {
                                last[0] = number;
                            }
                            owed.decrementAndGet();
                            running.decrementAndGet();
                        });
                        owed.addAndGet(accepted ? 1 : 0);
                    }
                }))
                .toList();
        until(() -> pool.snapshot().tasks().succeeded() > 0);
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            int max = 1 + random.nextInt(8);
            boolean paced = random.nextBoolean();
            pool.reconfigure(settings -> settings.maxSize(max)
                    .coreSize(random.nextInt(max + 1))
                    .queueCapacity(random.nextInt(32))
                    .keepAlive(Duration.ofMillis(random.nextInt(3)))
                    .maxWait(paced ? Duration.ofMillis(1) : PoolSettings.NONE)
                    .adaptive(paced && random.nextBoolean()));
            PoolSnapshot now = addsUp(pool);
            assertThat(now.limit()).isBetween(1, max);
            assertThat(now.queued()).isLessThan(32);
        }
        going.set(false);
        for (Background producer : producers) {
            result(producer.done());
        }
        idle(pool);
        assertThat(List.of(owed.get(), faults.longValue())).containsOnly(0L);
    }

    @Test
    void terminationCanBeAwaitedAsAStage() throws Exception {
        GovernedExecutor pool = start(builder());
        Hold hold = occupy(pool, 1);
        CompletableFuture<Void> ended = pool.termination().toCompletableFuture();
        pool.shutdown();
        assertThat(ended).isNotDone();
        hold.release();
        result(ended);
    }

    @Test
    void aChangeMovesOnlyWhatItNames() {
        GovernedExecutor pool =
                start(builder().rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(PoolSettings.NONE));

        pool.reconfigure(settings -> settings.coreSize(2).rejectionPolicy(RejectionPolicy.ABORT));
        pool.reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.BLOCK));

        assertThat(pool.snapshot().limit()).isEqualTo(8);
        assertThat(pool.settings().blockTimeout()).isEqualTo(PoolSettings.NONE);
        assertThatThrownBy(() -> pool.reconfigure(settings -> settings.coreSize(9)))
                .hasMessageContaining("core-size is 9, above max-size 8");
        pool.reconfigure(settings -> settings.unset(Setting.MAX_SIZE));
        assertThat(pool.snapshot().limit()).isEqualTo(2);
    }
}
