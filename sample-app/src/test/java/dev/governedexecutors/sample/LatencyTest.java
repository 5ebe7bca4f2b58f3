package dev.governedexecutors.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LatencyTest {
    @Test
    void itStaysSlowUntilTheLastTroubleEnds() {
        Latency latency = new Latency(Duration.ofSeconds(2));
        latency.slowDown();
        latency.slowDown();

        latency.recover();
        assertThat(latency.current()).hasSeconds(2);
        latency.recover();
        assertThat(latency.current()).hasMillis(20);
    }
}
