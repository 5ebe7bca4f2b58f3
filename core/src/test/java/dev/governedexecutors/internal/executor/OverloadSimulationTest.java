package dev.governedexecutors.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real engine under seeded overloads that do not end, on a fake clock. */
class OverloadSimulationTest {
    private static final long MS = 1_000_000;

    /** {@code -Doverload.seed} and {@code -Doverload.scenarios} choose other seeds, and more. */
    static LongStream seeds(int usually) {
        long first = Long.getLong("overload.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("overload.scenarios", usually));
    }

    @ParameterizedTest
    @CsvSource({
        "steady, 20, 0.8, 40",
        "month-end, 20, 1.3, 40",
        "flood, 20, 3, 40",
        "slow dependency, 200, 8, 40",
        "thrashing dependency, 20, 3.2, 10"
    })
    void theBenchmarksScenariosKeepNinetyFivePercent(String name, int taskMillis, double load, int knee) {
        for (int seed = 1; seed <= 5; seed++) {
            double fiveSeconds = 5_000.0 / taskMillis;
            Simulation.Result result = new SteadyOverload(
                            seed, 40, 400, taskMillis * MS, 500.0 / taskMillis, load, knee, 2, TaskTimes.FIXED, 0, 0)
                    .governed(2 * fiveSeconds, Model.AT_START);
            long inTime = Simulation.Result.between(result.inTime(), fiveSeconds, 2 * fiveSeconds);
            double best = Math.min(
                    (double) Simulation.Result.between(result.offered(), fiveSeconds, 2 * fiveSeconds),
                    knee * fiveSeconds);
            double[] latencies = Arrays.stream(result.latencies())
                    .skip(result.latencies().length - inTime)
                    .sorted()
                    .toArray();

            assertThat((double) inTime / best).as(name).isGreaterThanOrEqualTo(0.95);
            assertThat(result.refused().length == 0).as(name).isEqualTo(load < 1);
            assertThat(latencies[latencies.length * 99 / 100]).as(name).isLessThan(5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomOverloadsKeepNinetyFivePercentOnAverage(Model model) {
        List<Map.Entry<Double, SteadyOverload>> scores = seeds(40)
                .mapToObj(SteadyOverload::random)
                .map(overload -> Map.entry(overload.score(model), overload))
                .sorted(Map.Entry.comparingByKey())
                .toList();
        double mean = scores.stream().mapToDouble(Map.Entry::getKey).average().orElseThrow();
        long good = scores.stream().filter(score -> score.getKey() >= 0.9).count();
        System.out.printf("%s: mean %.3f; %d of %d reach 0.9; the worst:%n", model, mean, good, scores.size());
        scores.stream()
                .limit(5)
                .forEach(score -> System.out.printf(
                        "%.3f (%.3f if told the knee at its first refusal) %s%n",
                        score.getKey(), score.getValue().scoreIfToldLate(model), score.getValue()));
        assertThat(mean).isGreaterThanOrEqualTo(0.96);
        assertThat(good * 20).isGreaterThanOrEqualTo(scores.size() * 19L);
    }

    /** In both, the dependency thrashes so badly that the mean run time nears the age of the stuck tasks. */
    @ParameterizedTest
    @ValueSource(longs = {337, 872})
    void tasksThatNeverEndStillCountAsStuckInACollapse(long seed) {
        assertThat(SteadyOverload.random(seed).score(Model.AT_START)).isGreaterThan(0.75);
    }

    /** In both, the knee is a little below the slots that the stuck tasks leave. */
    @ParameterizedTest
    @CsvSource({"5000289, SHARED", "5000012, AT_START"})
    void theKneeIsFoundAgainOnceTasksHaveProvedToBeStuck(long seed, Model model) {
        assertThat(SteadyOverload.random(seed).score(model)).isGreaterThan(0.9);
    }

    /** A probe at half the limit cannot tell these from a dependency that only queues. */
    @ParameterizedTest
    @ValueSource(longs = {11000228, 11000587})
    void aKneeNotFarBelowTheMaximumIsFoundAmongVariedRunTimes(long seed) {
        assertThat(SteadyOverload.random(seed).score(Model.SHARED)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @EnumSource
    void atEightyPercentLoadAlmostNothingIsRefused(TaskTimes times) {
        for (int threads : List.of(4, 7, 16, 64)) {
            Simulation.Result result = new SteadyOverload(
                            threads, threads, 10_000, 10 * MS, 25, 0.8, threads, 2, times, 0, 0)
                    .governed(100_000.0 / threads, Model.AT_START);
            assertThat(result.refused().length * 1_000).isLessThan(result.offered().length);
        }
    }
}
