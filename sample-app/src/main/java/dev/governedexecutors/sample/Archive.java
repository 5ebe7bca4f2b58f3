package dev.governedexecutors.sample;

import java.time.Duration;
import org.springframework.stereotype.Component;

/** Stands in for a remote document store. Each call blocks its thread, as a real client would. */
@Component
class Archive {
    static final Duration USUAL = Duration.ofMillis(20);

    private volatile Duration latency = USUAL;

    /** Changes how long each call takes from now on. */
    void setLatency(Duration latency) {
        this.latency = latency;
    }

    String fetch(String name) throws InterruptedException {
        Thread.sleep(latency.toMillis());
        return "Document " + name;
    }
}
