package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KneeFitTest {
    private static KneeFit fit(int knee, double power, double error, int... limits) {
        Map<Integer, Estimate> points = new TreeMap<>();
        for (int limit : limits) {
            points.put(limit, new Estimate(17 + power * Math.max(0, Math.log((double) limit / knee)), error * error));
        }
        return new KneeFit(points, 40);
    }

    @ParameterizedTest
    @CsvSource({"10, 2", "10, 1.4", "10, 3", "7, 2", "16, 2.5"})
    void twoPointsOnTheSlopeAndTwoBelowItGiveTheKnee(int knee, double power) {
        assertThat(fit(knee, power, 0.01, 3, 5, 20, 40).bestLimit()).isCloseTo(knee, within(1));
    }

    @ParameterizedTest
    @CsvSource({"0", "0.5", "0.8"})
    void whereMoreCallsGetMoreDoneTheBestLimitIsTheHighest(double power) {
        assertThat(fit(5, power, 0.01, 5, 10, 20, 40).bestLimit()).isEqualTo(40);
    }

    @Test
    void pointsThatAreAllOnTheSlopePutTheKneeBelowThem() {
        assertThat(fit(3, 2, 0.01, 20, 40).bestLimit()).isLessThan(15);
    }

    @Test
    void aDifferenceWithinTheNoiseMovesNothing() {
        assertThat(fit(36, 2, 0.3, 20, 40).bestLimit()).isEqualTo(40);
        assertThat(fit(36, 2, 0.01, 20, 40).bestLimit()).isLessThan(40);
    }

    @Test
    void theExpectedRiseFollowsTheSlope() {
        KneeFit fit = fit(10, 2, 0.01, 5, 10, 20, 40);

        assertThat(fit.rise(5, 9)).isCloseTo(0, within(0.05));
        assertThat(fit.rise(10, 15)).isCloseTo(2 * Math.log(1.5), within(0.15));
    }
}
