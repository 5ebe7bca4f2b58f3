package dev.governedexecutors.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1_000 * MILLI;

    @Test
    void arrivalsRepeatAndArePoissonAtTheScenariosRate() {
        long[] arrivals = Scenario.FLOOD.arrivals(10 * SECOND);
        long longGaps = 0;
        for (int i = 1; i < arrivals.length; i++) {
            longGaps += arrivals[i] - arrivals[i - 1] > SECOND / 6_000 ? 1 : 0;
        }

        assertThat(arrivals).isEqualTo(Scenario.FLOOD.arrivals(10 * SECOND)).hasSizeBetween(59_000, 61_000);
        assertThat((double) longGaps / arrivals.length).isCloseTo(1 / Math.E, within(0.01));
    }

    @Test
    void latencyGrowsWithTheSquareOfConcurrencyPastTheKnee() {
        assertThat(Stream.of(1, 10, 20, 40).map(calls -> Scenario.THRASHING.latencyNanos(calls) / MILLI))
                .containsExactly(20L, 20L, 80L, 320L);
    }

    @Test
    void theBestPossibleIsTheLesserOfArrivalsAndCapacityAtTheKnee() {
        assertThat(Scenario.STEADY.bestPossible(1_600, SECOND)).isEqualTo(1_600);
        assertThat(Stream.of(Scenario.values()).map(scenario -> scenario.bestPossible(9_000, SECOND)))
                .containsExactly(2_000.0, 2_000.0, 2_000.0, 200.0, 500.0);
    }

    @Test
    void onlyTheWindowCountsAndALateResultCountsOnlyInThePercentiles() {
        Tally tally = new Tally(5 * SECOND, 10 * SECOND);
        for (long second : new long[] {4, 5, 10}) {
            tally.finished(second * SECOND - 20 * MILLI, second * SECOND);
            tally.refused(second * SECOND);
        }
        tally.finished(5 * SECOND, 6 * SECOND);
        tally.finished(5 * SECOND, 8 * SECOND);

        assertThat(tally.score(4)).isEqualTo(new Tally.Score(50, 1_000, 3_000, 1));
    }

    @Test
    void aMistypedOptionIsNamed() {
        assertThatThrownBy(() -> Overload.Options.parse(List.of("--seconds=0"))).hasMessageContaining("--seconds=0");
    }
}
