package dev.governedexecutors.autoconfigure.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CadenceTest {
    @Test
    void aFixedRateCatchesUpAndAFixedDelayDoesNot() {
        AtomicLong now = new AtomicLong();
        var rate = PeriodicDelays.fixedRate(Duration.ofNanos(3), Duration.ofNanos(10), now::get);
        assertThat(rate.get()).hasNanos(3);
        now.set(28);
        assertThat(List.of(rate.get(), rate.get(), rate.get()))
                .extracting(Duration::toNanos)
                .containsExactly(-15L, -5L, 5L);
        var delay = PeriodicDelays.fixedDelay(Duration.ofNanos(3), Duration.ofNanos(10));
        assertThat(List.of(delay.get(), delay.get(), delay.get()))
                .extracting(Duration::toNanos)
                .containsExactly(3L, 10L, 10L);
        assertThatIllegalArgumentException().isThrownBy(() -> PeriodicDelays.fixedDelay(Duration.ZERO, Duration.ZERO));
    }
}
