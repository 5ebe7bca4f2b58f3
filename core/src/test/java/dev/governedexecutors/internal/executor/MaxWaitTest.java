package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Refusal.Reason.WAIT_TOO_LONG;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import dev.governedexecutors.internal.executor.SimulatedPool.Job;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MaxWaitTest {
    private static final Job QUICK = Job.of(ofMillis(20));

    private static PoolBuilder builder(int threads) {
        return GovernedExecutor.builder("test")
                .maxSize(threads)
                .queueCapacity(10_000)
                .maxWait(ofMillis(500));
    }

    private static SimulatedPool warm(PoolBuilder builder) {
        SimulatedPool simulated = new SimulatedPool(builder);
        simulated.stream(40, ofSeconds(10), QUICK);
        simulated.clock.advance(ofSeconds(1));
        return simulated;
    }

    @Test
    void aBurstMayUseTheWholeAllowanceAgainAndAgain() {
        SimulatedPool simulated = warm(builder(4).adaptive(true));
        for (int i = 0; i < 20; i++) {
            assertThat(simulated.burst(200, QUICK)).isEqualTo(4 + 100);
            simulated.clock.advance(ofSeconds(2));
        }
    }

    @Test
    void aRefusalGivesThePredictionAndWhenToRetry() {
        SimulatedPool simulated = warm(builder(1).maxWait(ofSeconds(2)));
        simulated.burst(200, QUICK);
        Refusal refusal = (Refusal) catchThrowable(() -> simulated.pool.execute(QUICK));
        assertThat(refusal.reason()).isEqualTo(WAIT_TOO_LONG);
        assertThat(refusal.getMessage())
                .isEqualTo("Pool 'test' refused a task: it would wait about 2.02 s, over max-wait 2 s"
                        + " (1 of 1 running, 100 of 10000 queued). Retry in 3 s.");
    }

    @Test
    void retryAfterFollowsTheDrainRateOfAPoolWithNoMaxWait() {
        SimulatedPool simulated =
                warm(GovernedExecutor.builder("test").maxSize(2).queueCapacity(450));
        simulated.burst(500, QUICK);
        assertThat(((Refusal) catchThrowable(() -> simulated.pool.execute(QUICK))).retryAfter())
                .isEqualTo(ofSeconds(5));
    }

    @Test
    void aColdPoolServesABurstThatFits() {
        SimulatedPool simulated = new SimulatedPool(builder(40));
        assertThat(simulated.stream(20_000, ofMillis(40), QUICK)).isEqualTo(800);
    }

    @Test
    void aColdPoolLearnsFromItsFirstTasksBeforeTheyEnd() {
        SimulatedPool simulated = new SimulatedPool(builder(4));
        assertThat(simulated.stream(100, ofSeconds(3), Job.of(ofSeconds(5)))).isBetween(4, 20);
    }

    @Test
    void whenEveryTaskIsStuckNothingMoreIsQueuedAndAfterwardsAllIsWell() {
        SimulatedPool simulated = warm(builder(4).adaptive(true));
        simulated.burst(4, Job.of(ofSeconds(60)));
        simulated.clock.advance(ofMillis(600));
        assertThat(simulated.stream(100, ofMillis(59_400), QUICK)).isLessThanOrEqualTo(1);
        simulated.stream(100, ofSeconds(1), QUICK);
        assertThat(simulated.stream(160, ofSeconds(2), QUICK)).isEqualTo(320);
        simulated.clock.advance(ofSeconds(1));
        assertThat(simulated.burst(100, QUICK)).isEqualTo(100);
    }

    @Test
    void stuckTasksCostOnlyTheirOwnSlots() {
        SimulatedPool simulated = warm(builder(8));
        simulated.burst(6, Job.STUCK);
        simulated.clock.advance(Duration.ofHours(1));
        assertThat(simulated.burst(500, QUICK)).isEqualTo(2 + 50);
    }

    @Test
    void oneVeryLongTaskDoesNotShrinkTheQueueOnceItHasEnded() {
        SimulatedPool simulated = warm(builder(4));
        simulated.offer(Job.of(Duration.ofHours(1)));
        simulated.clock.advance(Duration.ofHours(2));
        assertThat(simulated.burst(80, QUICK)).isEqualTo(80);
    }

    @Test
    void slowFirstTasksDoNotMakeAnIdlePoolRefuseABurst() {
        for (int slow = 1; slow <= 4; slow++) {
            SimulatedPool simulated = new SimulatedPool(builder(4));
            simulated.burst(slow, Job.of(ofSeconds(3)));
            simulated.clock.advance(ofSeconds(3));
            assertThat(simulated.burst(50, QUICK)).isEqualTo(50);
        }
    }

    @Test
    void norDoesOneWhoseWorkerIsStillWakingItsCaller() {
        SimulatedPool simulated = new SimulatedPool(builder(4));
        var accepted =
                simulated.submit(simulated.pool, Job.of(ofSeconds(3))).thenApply(done -> simulated.burst(50, QUICK));
        simulated.clock.advance(ofSeconds(3));
        assertThat(accepted).isCompletedWithValue(50);
    }

    @Test
    void anIdlePoolDoesNotGoByAnOutageThatMayBeOver() {
        SimulatedPool simulated = warm(builder(4));
        simulated.stream(100, ofMinutes(10), Job.of(ofSeconds(2)));
        simulated.clock.advance(ofMinutes(2));
        assertThat(simulated.burst(200, QUICK)).isBetween(100, 110);
    }

    @Test
    void anIdlePoolThatWasWrongToHopeBelievesTheSlowerMean() {
        SimulatedPool simulated = warm(builder(4));
        Job slow = Job.of(ofSeconds(2));
        simulated.stream(100, ofSeconds(30), slow);
        simulated.clock.advance(ofMinutes(2));
        assertThat(simulated.burst(100, slow)).isEqualTo(100);
        for (int i = 0; i < 3; i++) {
            simulated.clock.advance(ofMinutes(2));
            assertThat(simulated.burst(100, slow)).isEqualTo(4 + 1);
        }
    }

    @Test
    void aFewQuickTasksEndASlowMean() {
        SimulatedPool simulated = new SimulatedPool(builder(4));
        simulated.stream(1, ofMinutes(5), Job.of(ofSeconds(2)));
        simulated.clock.advance(ofSeconds(5));
        simulated.stream(10, ofMillis(400), QUICK);
        simulated.clock.advance(ofMillis(100));
        assertThat(simulated.burst(100, QUICK)).isEqualTo(100);
    }

    @Test
    void aStandingOverloadCutsTheQueueUntilItEnds() {
        SimulatedPool simulated = warm(builder(4));
        simulated.stream(400, ofSeconds(2), QUICK);
        assertThat(simulated.pool.snapshot().queued()).isGreaterThan(90);
        simulated.stream(400, ofSeconds(5), QUICK);
        assertThat(simulated.pool.snapshot().queued()).isBetween(10, 17);
        simulated.clock.advance(ofSeconds(1));
        assertThat(simulated.burst(100, QUICK)).isEqualTo(100);
    }

    @Test
    void theQueueFollowsASlowdownAndTheRecovery() {
        SimulatedPool simulated = warm(builder(40));
        simulated.stream(1_600, ofSeconds(2), QUICK);
        simulated.stream(1_600, ofSeconds(2), Job.of(ofMillis(200)));
        assertThat(simulated.pool.snapshot().queued()).isLessThanOrEqualTo(110);
        simulated.stream(1_600, ofSeconds(2), QUICK);
        assertThat(simulated.stream(1_600, ofSeconds(2), QUICK)).isEqualTo(3_200);
    }

    @Test
    void theAdaptiveLimitFollowsAKneeThatMovesAndThenLetsGo() {
        SimulatedPool simulated = warm(builder(40).adaptive(true));
        SimulatedDependency dependency = new SimulatedDependency(simulated.clock, Model.AT_START, 1);
        Job job = new Job(end -> dependency.call(ofMillis(20).toNanos(), end));
        for (int next : new int[] {10, 25, 4, 16}) {
            dependency.become(Health.thrashing(next, 2));
            simulated.stream(2_500, ofSeconds(60), job);
            assertThat(simulated.stream(2_500, ofSeconds(10), job)).isGreaterThan((int) (0.95 * next * 500));
        }
        simulated.stream(50, ofSeconds(6), job);
        assertThat(simulated.pool.snapshot().limit()).isEqualTo(40);
    }

    @Test
    void theAdaptiveLimitNeverLeavesOnlyTheSlotsOfStuckTasks() {
        SteadyOverload overload = new SteadyOverload(1, 80, 800, 10_000_000, 17, 4, 9, 2.1, TaskTimes.FIXED, 16, 0);
        assertThat(overload.score(Model.AT_START)).isGreaterThan(0.9);
    }
}
