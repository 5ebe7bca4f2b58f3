package dev.governedexecutors.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.internal.executor.Scenario.Times;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real engine under seeded overloads, on a fake clock. */
class OverloadSimulationTest {
    private static final long MS = 1_000_000;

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
            Scenario scenario =
                    new Scenario(seed, 40, 400, taskMillis * MS, 500.0 / taskMillis, load, knee, 2, Times.FIXED, 0, 0);
            double fiveSeconds = 5_000.0 / taskMillis;
            Scenario.Tally tally = scenario.run(scenario.governed(), fiveSeconds, fiveSeconds);
            double best = Math.min((double) tally.offered(), knee * fiveSeconds);
            System.out.printf("%s: %.3f, p99 %d ms%n", name, (double) tally.inTime() / best, tally.p99Nanos() / MS);
            assertThat((double) tally.inTime() / best).isGreaterThanOrEqualTo(0.95);
            assertThat(tally.refused() == 0).isEqualTo(load < 1);
            assertThat(tally.p99Nanos()).isLessThan(5L * taskMillis * MS);
        }
    }

    /** {@code -Doverload.seed} and {@code -Doverload.scenarios} choose others, and more. */
    @Test
    void randomOverloadsKeepNinetyFivePercentOnAverage() {
        long first = Long.getLong("overload.seed", 1);
        List<Map.Entry<Double, Scenario>> scores = LongStream.range(
                        first, first + Long.getLong("overload.scenarios", 60))
                .mapToObj(Scenario::random)
                .map(scenario -> {
                    // Long enough for some thousands of tasks, and for several bursts.
                    double time = Math.max(4_000.0 / scenario.bestSlots(), Math.max(500, 4 * scenario.burst()));
                    return Map.entry(scenario.score(time, time), scenario);
                })
                .sorted(Comparator.comparing(Map.Entry::getKey))
                .toList();
        double mean = scores.stream().mapToDouble(Map.Entry::getKey).average().orElseThrow();
        long good = scores.stream().filter(score -> score.getKey() >= 0.9).count();
        System.out.printf("mean %.3f; %d of %d reach 0.9; the worst:%n", mean, good, scores.size());
        scores.stream().limit(5).forEach(score -> System.out.printf("%.3f %s%n", score.getKey(), score.getValue()));
        assertThat(mean).isGreaterThanOrEqualTo(0.95);
        assertThat(good * 10).isGreaterThanOrEqualTo(scores.size() * 9L);
    }

    @ParameterizedTest
    @EnumSource
    void atEightyPercentLoadAlmostNothingIsRefused(Times times) {
        for (int threads : List.of(4, 7, 16, 64)) {
            Scenario scenario = new Scenario(threads, threads, 10_000, 10 * MS, 25, 0.8, threads, 2, times, 0, 0);
            Scenario.Tally tally = scenario.run(scenario.governed(), 0, 100_000.0 / threads);
            System.out.printf("%s, %d threads: %d of %d refused%n", times, threads, tally.refused(), tally.offered());
            assertThat(tally.refused() * 1_000).isLessThan(tally.offered());
        }
    }
}
