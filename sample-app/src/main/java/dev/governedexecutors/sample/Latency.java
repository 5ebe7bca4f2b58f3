package dev.governedexecutors.sample;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** How long a remote service takes to answer. It is slow for as long as any trouble wants it so. */
final class Latency {
    private static final Duration USUAL = Duration.ofMillis(20);

    private final Duration slow;
    private final AtomicInteger troubles = new AtomicInteger();

    Latency(Duration slow) {
        this.slow = slow;
    }

    void slowDown() {
        troubles.incrementAndGet();
    }

    void recover() {
        troubles.decrementAndGet();
    }

    Duration current() {
        return troubles.get() > 0 ? slow : USUAL;
    }
}
