package dev.governedexecutors.sample;

import java.time.Duration;
import java.util.SplittableRandom;
import org.springframework.stereotype.Component;

/** Stands in for a remote price service. Each call blocks its thread, as a real client would. */
@Component
class Market {
    private final Latency latency = new Latency(Duration.ofSeconds(4));

    Latency latency() {
        return latency;
    }

    /** In cents. */
    long price(String symbol) throws InterruptedException {
        Thread.sleep(latency.current().toMillis());
        return new SplittableRandom(symbol.hashCode()).nextLong(100, 100_000);
    }
}
