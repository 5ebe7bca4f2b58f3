package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolTestBase;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.internal.executor.SimulatedPool.Job;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Views and time together, on a fake clock. */
class ViewsUnderLoadTest extends PoolTestBase {
    private static final Job QUICK = Job.of(ofMillis(20));

    private static SimulatedPool warm(PoolBuilder builder) {
        SimulatedPool simulated = new SimulatedPool(builder);
        simulated.stream(40, ofSeconds(5), QUICK);
        simulated.clock.advance(ofSeconds(1));
        return simulated;
    }

    private static long accepted(SimulatedPool simulated, PoolView view) {
        return IntStream.range(0, 500).filter(i -> simulated.offer(view, QUICK)).count();
    }

    @Test
    void aTaskIsJudgedByTheWaitThatItsPriorityGivesIt() {
        SimulatedPool simulated = warm(sized(4, 1_000).maxWait(ofMillis(200)));
        assertThat(accepted(simulated, simulated.pool)).isEqualTo(4 + 40);
        assertThat(accepted(simulated, simulated.pool.withPriority(-1))).isZero();
        assertThat(accepted(simulated, simulated.pool.withPriority(1))).isEqualTo(40);
    }

    @Test
    void aTaskIsJudgedByTheWaitThatItsTenantsTurnsGiveIt() {
        SimulatedPool simulated = warm(sized(4, 1_000).maxWait(ofMillis(200)));
        assertThat(accepted(simulated, simulated.pool.withTenant("loud"))).isEqualTo(4 + 40);
        assertThat(accepted(simulated, simulated.pool.withTenant("quiet"))).isEqualTo(20);
    }

    @Test
    void aKeyIsJudgedByItsOwnLineAndOthersAreNot() {
        SimulatedPool simulated = warm(sized(4, 1_000).maxWait(ofMillis(200)));
        assertThat(accepted(simulated, simulated.pool.withKey("hot"))).isEqualTo(1 + 10);
        assertThat(accepted(simulated, simulated.pool)).isEqualTo(3 + 30);
    }

    @Test
    void lowPriorityIsNotStarvedForEver() {
        SimulatedPool simulated = warm(sized(1, 1_000));
        simulated.burst(100, QUICK);
        CompletableFuture<?> low = simulated.submit(simulated.pool.withPriority(-1), QUICK);
        CompletableFuture<?> lowest = simulated.submit(simulated.pool.withPriority(-2), QUICK);
        simulated.stream(55, ofMillis(9_900), QUICK);
        assertThat(low).isNotDone();
        simulated.stream(55, ofSeconds(1), QUICK);
        assertThat(CompletableFuture.allOf(low, lowest)).isDone();
    }

    @Test
    void aQuietTenantIsServedWithinTwoTaskTimesDuringAFlood() {
        SimulatedPool simulated = warm(sized(4, 100).tenantShare(0.25));
        for (int ms = 0; ms < 10_000; ms++) {
            simulated.clock.advance(ofMillis(1));
            simulated.offer(simulated.pool.withTenant("loud"), QUICK);
            simulated.offer(simulated.pool.withTenant("loud"), QUICK);
            if (ms % 47 == 0) {
                CompletableFuture<?> quiet = simulated.submit(simulated.pool.withTenant("quiet"), QUICK);
                simulated.clock.at(
                        simulated.clock.now() + ofMillis(3 * 20).toNanos(),
                        () -> assertThat(quiet).isCompleted());
            }
        }
        assertThat(simulated.pool.snapshot().tasks().rejected()).isGreaterThan(17_000);
    }

    @Test
    void aLongLivedTaskIsNeverTimedOutAndOnlyItsSlotCountsInPredictions() {
        SimulatedPool simulated = warm(sized(4, 1_000).maxWait(ofMillis(200)).runTimeout(ofSeconds(1)));
        CompletableFuture<?> loop = simulated.submit(simulated.pool.longLived(), Job.of(Duration.ofMinutes(1)));
        simulated.clock.advance(ofMillis(100));
        assertThat(accepted(simulated, simulated.pool)).isEqualTo(3 + 30);
        simulated.clock.advance(Duration.ofMinutes(1));
        assertThat(loop).isCompleted();
        assertThat(accepted(simulated, simulated.pool)).isEqualTo(4 + 40);
    }
}
