package dev.governedexecutors.internal.limiter;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistogramTest {

    @Test
    void percentilesAreWithinAboutThreePercentAtEveryScale() {
        Random random = new Random(1);
        for (long scale = 20_000; scale < SECONDS.toNanos(3_600); scale *= 3) {
            long[] times = random.longs(1_000, scale, 3 * scale).sorted().toArray();
            Histogram histogram = new Histogram();
            for (long time : times) {
                histogram.record(time, 0);
            }
            assertThat(histogram.timing(0).p50().toNanos()).isCloseTo(times[499], withinPercentage(3.2));
            assertThat(histogram.timing(0).p99().toNanos()).isCloseTo(times[989], withinPercentage(3.2));
        }
    }

    @Test
    void percentilesForgetButTotalsDoNot() {
        Histogram histogram = new Histogram();
        histogram.record(SECONDS.toNanos(5), 0);
        histogram.record(SECONDS.toNanos(1), SECONDS.toNanos(60));
        assertThat(histogram.timing(SECONDS.toNanos(60)).p99()).isGreaterThan(Duration.ofSeconds(4));
        assertThat(histogram.timing(SECONDS.toNanos(81)).p99())
                .isBetween(Duration.ofMillis(950), Duration.ofSeconds(2));
        assertThat(histogram.timing(SECONDS.toNanos(500)).p99()).isZero();
        assertThat(histogram.timing(SECONDS.toNanos(500)).total()).hasSeconds(6);
    }

    @Test
    void aTimeBeyondTheLastBucketStillCounts() {
        Histogram histogram = new Histogram();
        histogram.record(Duration.ofDays(30).toNanos(), 0);
        assertThat(histogram.timing(0).p50()).isGreaterThan(Duration.ofHours(4));
        assertThat(histogram.timing(0).total()).hasDays(30);
    }
}
