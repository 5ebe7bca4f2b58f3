package dev.governedexecutors.sample;

import java.time.Duration;
import org.springframework.stereotype.Component;

/** Stands in for a remote document store. Each call blocks its thread, as a real client would. */
@Component
class Archive {
    private final Latency latency = new Latency(Duration.ofSeconds(2));

    Latency latency() {
        return latency;
    }

    String fetch(String name) throws InterruptedException {
        Thread.sleep(latency.current().toMillis());
        return "Document " + name;
    }
}
