package dev.governedexecutors.autoconfigure.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class TotalsTest {
    @Test
    void eachRoundOfReadsAfterTheCloseIsReportedOnceThoughTheFirstMeterIsDisabled() {
        AtomicInteger rounds = new AtomicInteger();
        try (GovernedExecutor pool = GovernedExecutor.builder("mail").build()) {
            Totals totals = new Totals(pool, rounds::incrementAndGet);
            var unusedDisabled = totals.of(now -> 1);
            List<ToDoubleFunction<Totals>> meters = List.of(totals.of(now -> 2), totals.of(now -> 3));
            totals.continueWith(null);

            for (int round = 0; round < 4; round++) {
                assertThat(meters).map(meter -> meter.applyAsDouble(totals)).containsExactly(2.0, 3.0);
            }
        }

        assertThat(rounds).hasValue(4);
    }
}
