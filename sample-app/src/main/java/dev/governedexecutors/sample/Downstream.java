package dev.governedexecutors.sample;

import java.time.Duration;
import java.util.SplittableRandom;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Stands in for two remote services. Each call blocks its thread, as a real client would. */
@Component
class Downstream {
    private volatile Duration latency;

    Downstream(@Value("${sample.downstream-latency}") Duration latency) {
        this.latency = latency;
    }

    Duration latency() {
        return latency;
    }

    /** Changes how long each call takes from now on. */
    void setLatency(Duration latency) {
        this.latency = latency;
    }

    /** The account service: what the account holds, in dollars. */
    long holdings(long account) throws InterruptedException {
        waitForReply();
        return new SplittableRandom(account).nextLong(100_000, 1_000_000);
    }

    /** The market service: the standard deviation of a day's return on the account's holdings. */
    double dailyVolatility(long account) throws InterruptedException {
        waitForReply();
        return new SplittableRandom(~account).nextDouble(0.005, 0.02);
    }

    private void waitForReply() throws InterruptedException {
        Thread.sleep(latency.toMillis());
    }
}
