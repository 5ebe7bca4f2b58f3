package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Refusal.Reason.DEADLINE;
import static dev.governedexecutors.Refusal.Reason.EXPIRED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolTestBase;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.executor.SimulatedPool.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeadlineTest extends PoolTestBase {
    private static final Job QUICK = Job.of(ofMillis(20));
    private static final Job SLOW = Job.of(ofSeconds(60));

    @Test
    void aQueuedTaskFailsAtItsDeadlineThoughEveryWorkerIsStuck() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 5).deadline(ofMillis(100)));
        CompletableFuture<?> running = simulated.submit(simulated.pool, SLOW);
        simulated.clock.advance(ofMillis(7));
        CompletableFuture<?> queued = simulated.submit(simulated.pool, QUICK);
        simulated.clock.advance(ofMillis(99));
        assertThat(queued).isNotDone();
        simulated.clock.advance(ofMillis(1));
        assertThat(queued).isDone();
        lost(EXPIRED, queued);
        assertThat(addsUp(simulated.pool).queued()).isZero();
        simulated.clock.advance(ofSeconds(70));
        assertThat(running).isCompleted();
        assertThat(simulated.clock.alarmsSet()).isZero();
    }

    @Test
    void eachOfManyDeadlinesFiresAtItsOwnMoment() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 1_000));
        simulated.offer(SLOW);
        Random random = new Random(1);
        List<CompletableFuture<Boolean>> onTime = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            Duration deadline = ofMillis(1 + random.nextInt(5_000));
            CompletableFuture<?> future = simulated.submit(simulated.pool.withDeadline(deadline), QUICK);
            if (random.nextInt(3) == 0) {
                simulated.clock.at(random.nextLong(deadline.toNanos()), () -> future.cancel(false));
            } else {
                onTime.add(future.handle((value, thrown) -> simulated.clock.now() == deadline.toNanos()));
            }
        }
        simulated.clock.advance(ofSeconds(5));
        assertThat(onTime).allMatch(future -> future.getNow(false));
        assertThat(addsUp(simulated.pool).tasks().dropped(EXPIRED)).isEqualTo(onTime.size());
    }

    @Test
    void anExpiredTaskNeverStartsThoughTheTimerIsLate() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 5));
        simulated.offer(QUICK);
        CompletableFuture<?> queued = simulated.submit(simulated.pool.withDeadline(ofMillis(30)), QUICK);
        simulated.clock.skip(ofMillis(40));
        simulated.clock.advance(Duration.ZERO);
        lost(EXPIRED, queued);
    }

    @ParameterizedTest
    @EnumSource
    void aDeadlineThatHasPassedOrIsNearerThanTheWaitIsRefusedUnderEveryPolicy(RejectionPolicy policy) {
        SimulatedPool simulated = new SimulatedPool(sized(1, 100).rejectionPolicy(policy));
        refused(DEADLINE, () -> simulated.pool.withDeadline(Duration.ZERO).execute(QUICK));
        simulated.stream(10, ofSeconds(5), QUICK);
        simulated.burst(10, QUICK);
        assertThat(refused(
                                DEADLINE,
                                () -> simulated.pool.withDeadline(ofMillis(100)).execute(QUICK))
                        .getMessage())
                .contains("it would wait about 220 ms, and its deadline is in 100 ms");
        assertThat(simulated.offer(simulated.pool.withDeadline(ofMillis(300)), QUICK))
                .isTrue();
    }

    @Test
    void thePoolsDeadlineBoundsTheQueueAndTheShortestDeadlineWins() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 100).deadline(ofMillis(200)));
        simulated.stream(10, ofSeconds(5), QUICK);
        simulated.clock.advance(ofSeconds(1));
        assertThat(simulated.burst(50, QUICK)).isEqualTo(11);
        refused(DEADLINE, () -> simulated.pool.withDeadline(PoolSettings.NONE).execute(QUICK));
        simulated.clock.advance(ofSeconds(1));
        refused(
                DEADLINE,
                () -> simulated
                        .pool
                        .withDeadline(Duration.ofSeconds(Long.MIN_VALUE))
                        .withDeadline(ofSeconds(1))
                        .execute(QUICK));
    }

    @Test
    void aBurstThroughOneViewIsHeldToItsDeadlineAndExpiresOnTime() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 100));
        simulated.stream(10, ofSeconds(5), QUICK);
        simulated.clock.advance(ofSeconds(1));
        PoolView view = simulated.pool.withDeadline(ofMillis(400));
        // Counted by their futures, since a snapshot would bring the pool up to date.
        AtomicInteger expired = new AtomicInteger();
        long accepted = IntStream.range(0, 50)
                .filter(i -> catchThrowable(() -> simulated.submit(view, SLOW).exceptionally(thrown -> {
                            expired.addAndGet(((Refusal) thrown).reason() == EXPIRED ? 1 : 0);
                            return null;
                        }))
                        == null)
                .count();
        assertThat(accepted).isEqualTo(21);

        simulated.clock.advance(ofMillis(400));
        assertThat(expired).hasValue(20);
    }

    @Test
    void aDeadlineSoonerThanTheLastOneStillFiresOnTime() {
        SimulatedPool simulated = new SimulatedPool(sized(1, 100));
        simulated.stream(10, ofSeconds(5), QUICK);
        simulated.clock.advance(ofSeconds(1));
        simulated.offer(SLOW);
        simulated.offer(simulated.pool.withDeadline(ofMillis(200)), QUICK);
        CompletableFuture<?> sooner = simulated.submit(simulated.pool.withDeadline(ofMillis(160)), QUICK);

        simulated.clock.advance(ofMillis(160));
        assertThat(sooner).isCompletedExceptionally();
    }
}
