package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RunTimeCurveTest {
    private final RunTimeCurve curve = new RunTimeCurve();

    @Test
    void aHigherLimitThatWasFarFasterIsFromBeforeAChange() {
        curve.add(6, new Estimate(17, 0.001));
        curve.add(24, new Estimate(17, 0.001));

        curve.add(12, new Estimate(18, 0.001));

        assertThat(curve.lowest()).isEqualTo(6);
        assertThat(curve.highest()).isEqualTo(12);
    }

    @Test
    void aDifferenceThatNoiseExplainsForgetsNothing() {
        curve.add(24, new Estimate(17, 0.001));

        curve.add(12, new Estimate(18, 0.1));

        assertThat(curve.highest()).isEqualTo(24);
    }
}
