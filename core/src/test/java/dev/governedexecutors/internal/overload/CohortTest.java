package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CohortTest {
    private static final long RUN = 1_000;

    private final Cohort cohort = new Cohort(8, 8, new TrivialTasks());

    private List<Cohort.Member> startAt(long... times) {
        return LongStream.of(times).mapToObj(cohort::enrol).toList();
    }

    @Test
    void theLongestQuarterIsNeitherWaitedForNorCounted() {
        List<Cohort.Member> members = startAt(new long[8]);
        members.subList(0, 5).forEach(member -> member.ended(RUN));
        assertThat(cohort.hasEnded(RUN, RUN)).isFalse();

        members.get(5).ended(RUN);

        assertThat(cohort.hasEnded(RUN, RUN)).isTrue();
        Cohort.Result result = cohort.result(5 * RUN);
        assertThat(result.mean()).isEqualTo(RUN);
        assertThat(result.variance()).isZero();
        assertThat(result.unfinished()).isZero();
    }

    @Test
    void aTaskThatStartedLateIsWaitedForUntilItProvesLong() {
        startAt(new long[7]).forEach(member -> member.ended(RUN));
        startAt(RUN / 2);

        assertThat(cohort.hasEnded(RUN, RUN)).isFalse();
        assertThat(cohort.hasEnded(RUN / 2 + RUN, RUN)).isTrue();
    }

    @Test
    void tasksThatHangAreGivenUpAndReported() {
        startAt(new long[8]).subList(0, 4).forEach(member -> member.ended(RUN));

        assertThat(cohort.hasEnded(16 * RUN, RUN)).isFalse();
        assertThat(cohort.hasEnded(17 * RUN, RUN)).isTrue();
        assertThat(cohort.result(17 * RUN).unfinished()).isEqualTo(0.25);
    }

    @Test
    void theVarianceThatItReportsIsTheOneSeenBetweenCohorts() {
        SplittableRandom random = new SplittableRandom(1);
        List<Cohort.Result> results = Stream.generate(() -> {
                    Cohort each = new Cohort(40, 40, new TrivialTasks());
                    IntStream.range(0, 40)
                            .forEach(i -> each.enrol(0).ended((long) Math.exp(15 + random.nextGaussian())));
                    return each.result(0);
                })
                .limit(2_000)
                .toList();
        double mean =
                results.stream().mapToDouble(Cohort.Result::meanLog).average().orElseThrow();
        double seen = results.stream()
                .mapToDouble(result -> Math.pow(result.meanLog() - mean, 2))
                .average()
                .orElseThrow();

        assertThat(results.stream()
                        .mapToDouble(result -> result.variance() / 40)
                        .average()
                        .orElseThrow())
                .isCloseTo(seen, withinPercentage(10));
    }
}
