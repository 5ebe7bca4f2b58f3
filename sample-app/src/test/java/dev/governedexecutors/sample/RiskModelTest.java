package dev.governedexecutors.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class RiskModelTest {

    @Test
    void theSimulationAgreesWithTheLogNormalFormula() {
        double monthly = 0.01 * Math.sqrt(21);
        double firstPercentile = Math.exp(-2.3263 * monthly - monthly * monthly / 2);

        assertThat(RiskModel.valueAtRisk(1_000_000, 0.01))
                .isCloseTo(Math.round(1_000_000 * (1 - firstPercentile)), withinPercentage(2));
    }
}
