package dev.governedexecutors.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import dev.governedexecutors.internal.executor.SimulatedPool.Job;
import dev.governedexecutors.internal.executor.Simulation.Clients;
import dev.governedexecutors.internal.executor.Simulation.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real engine through the beginning and the end of trouble, on a fake clock, beside a plain bounded pool. */
class ChangingLoadTest {
    private record Score(ChangingLoad load, double ofPlain, double refusedUntil) {
        boolean recoveredInTime() {
            return !load.kind().recovers() || refusedUntil <= (load.times() == TaskTimes.FIXED ? 50 : 200);
        }
    }

    /** Over many seeds, a few in a hundred miss a target. performance.md has those figures. */
    @ParameterizedTest
    @EnumSource
    void deliversWhatAPlainPoolDoesAndStopsRefusingAfterARecovery(ChangingLoad.Kind kind) {
        List<Score> scores = OverloadSimulationTest.seeds(8)
                .mapToObj(seed -> ChangingLoad.random(kind, seed))
                .map(load -> {
                    Simulation.Result ours = load.governed();
                    return new Score(
                            load,
                            (double) ours.inTime().length / load.plain().inTime().length,
                            load.refusedUntil(ours));
                })
                .sorted(Comparator.comparingDouble(Score::ofPlain))
                .toList();
        long behind = scores.stream().filter(score -> score.ofPlain() < 0.95).count();
        long late = scores.stream().filter(score -> !score.recoveredInTime()).count();
        System.out.printf(
                "%s: median %.3f of the plain pool; %d of %d under 0.95; the worst %.3f (%s)%n",
                kind,
                scores.get(scores.size() / 2).ofPlain(),
                behind,
                scores.size(),
                scores.get(0).ofPlain(),
                scores.get(0).load());
        if (kind.recovers()) {
            System.out.printf(
                    "  last refusal, in run times: fixed %s, varied %s; %d too late%n",
                    medianAndLatest(scores, true), medianAndLatest(scores, false), late);
        }
        assertThat(scores.get(scores.size() / 2).ofPlain()).isGreaterThan(0.98);
        assertThat(behind).isLessThanOrEqualTo(scores.size() / 8);
        assertThat(late).isLessThanOrEqualTo(scores.size() / 8);
    }

    private static String medianAndLatest(List<Score> scores, boolean fixed) {
        double[] times = scores.stream()
                .filter(score -> (score.load().times() == TaskTimes.FIXED) == fixed)
                .mapToDouble(Score::refusedUntil)
                .sorted()
                .toArray();
        return times.length == 0
                ? "-"
                : String.format("%.0f (latest %.0f)", times[times.length / 2], times[times.length - 1]);
    }

    /** Forty threads, with a max-wait of ten run times. The trouble lasts from 100 to 600. */
    private static Simulation.Result through(Health trouble, double rate, Clients clients) {
        List<Phase> phases = List.of(
                new Phase(100, rate, Health.WELL, TaskTimes.FIXED),
                new Phase(500, rate, trouble, TaskTimes.FIXED),
                new Phase(200, rate, Health.WELL, TaskTimes.FIXED));
        Simulation simulation = new Simulation(1, 100_000_000, phases, Model.AT_START, clients, 20, 0);
        return simulation.run(simulation.governed(40, 400, 10));
    }

    private static double meanLimit(Simulation.Result result) {
        return Arrays.stream(result.limits(), 200, 600).average().orElseThrow();
    }

    @ParameterizedTest
    @EnumSource(names = {"SUBMIT", "CALL"})
    void aLimitThatThrashingBroughtDownComesBack(Clients clients) {
        Simulation.Result result = through(Health.thrashing(5, 2), 20, clients);

        assertThat(meanLimit(result)).isBetween(4.8, 5.5);
        assertThat(Simulation.Result.between(result.refused(), 650, 800)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0.6, FIXED", "0.9, FIXED", "0.6, LOG_NORMAL", "0.9, LOG_NORMAL"})
    void cacheHitsDoNotHideTheKnee(double hits, TaskTimes times) {
        List<Phase> phases = List.of(
                new Phase(100, 20, Health.WELL, times).withHits(hits),
                new Phase(500, 20, Health.thrashing(8, 2), times).withHits(hits));
        Simulation simulation = new Simulation(1, 100_000_000, phases, Model.SHARED, Clients.SUBMIT, 20, 0);

        assertThat(meanLimit(simulation.run(simulation.governed(40, 400, 10)))).isBetween(7.0, 10.0);
    }

    /** Each delivered under 95% of the plain pool's results, in the way that is named. */
    @ParameterizedTest
    @CsvSource({
        "a collapse behind one long task went unseen, THRASHES_AND_RECOVERS, 199",
        "slow tasks from before held every slot, THRASHES_AND_RECOVERS, 162",
        "the end of an outage was taken for a knee, RETRIES, 514",
        "each measurement waited for its longest task, MOVING_KNEE, 11000096",
        "a short queue held little but cache hits, CACHE_HITS, 11000077",
        "a long queue made results late that had been prompt, FAILS_FAST_AND_RECOVERS, 13000070",
        "a collapse late in an overload was probed as seldom as an old one, MOVING_KNEE, 15000003"
    })
    void aHardLoadStillGetsNinetyFivePercentOfThePlainPool(String fault, ChangingLoad.Kind kind, long seed) {
        ChangingLoad load = ChangingLoad.random(kind, seed);

        assertThat((double) load.governed().inTime().length / load.plain().inTime().length)
                .as(fault)
                .isGreaterThan(0.95);
    }

    @Test
    void aPoolThatStoodStillStartsOneTaskAboveItsLoweredLimit() {
        Duration run = Duration.ofMillis(80);
        SimulatedPool simulated = new SimulatedPool(
                Simulation.plain(24, 400).maxWait(Duration.ofMillis(500)).adaptive(true));
        simulated.stream(200, Duration.ofSeconds(5), Job.of(run));
        simulated.stream(400, Duration.ofSeconds(1), Job.of(run));
        List<Integer> runningAtStart = new ArrayList<>();
        Job slow = new Job(end -> {
            runningAtStart.add(simulated.pool.snapshot().active());
            simulated.clock.at(simulated.clock.now() + 16 * run.toNanos(), () -> end.accept(true));
        });

        // Long enough for the first slow tasks to end, and not for those that follow them.
        simulated.stream(400, Duration.ofMillis(2_400), slow);

        assertThat(simulated.limit()).isEqualTo(12);
        assertThat(runningAtStart.stream().skip(24))
                .hasSize(12)
                .filteredOn(running -> running > 12)
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"SUBMIT, 20", "CALL, 20", "SUBMIT, 8"})
    void aDependencyThatFailsFastAboveTenCallsGetsTen(Clients clients, double rate) {
        Simulation.Result result = through(Health.failingAbove(10), rate, clients);

        assertThat(meanLimit(result)).isBetween(9.5, 11.0);
        assertThat(Simulation.Result.between(result.inTime(), 200, 600))
                .isGreaterThan((long) (0.96 * Math.min(rate, 10) * 400));
        assertThat(Simulation.Result.between(result.refused(), 650, 800)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0.3, 1, 20", "0.3, 1, 60", "1, 0.01, 20", "1, 0.01, 60", "1, 1, 60", "1, 10, 20"})
    void failuresThatDoNotDependOnTheLimitLeaveItUp(double share, double slowdown, double rate) {
        Simulation.Result result = through(Health.failing(share, slowdown), rate, Clients.SUBMIT);

        assertThat(meanLimit(result)).isGreaterThan(38);
        assertThat(result.limits()[620]).isGreaterThanOrEqualTo(38);
    }
}
