package dev.governedexecutors.sample;

import java.time.Duration;
import java.util.SplittableRandom;
import org.springframework.stereotype.Component;

/** Stands in for a remote price service. Each call blocks its thread, as a real client would. */
@Component
class Market {
    static final Duration USUAL = Duration.ofMillis(20);

    private volatile Duration latency = USUAL;

    /** Changes how long each call takes from now on. */
    void setLatency(Duration latency) {
        this.latency = latency;
    }

    /** In cents. */
    long price(String symbol) throws InterruptedException {
        Thread.sleep(latency.toMillis());
        return new SplittableRandom(symbol.hashCode()).nextLong(100, 100_000);
    }
}
