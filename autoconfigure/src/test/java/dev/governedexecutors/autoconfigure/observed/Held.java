package dev.governedexecutors.autoconfigure.observed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Tasks that hold a pool's slots until this is closed. */
public final class Held implements AutoCloseable {
    private final CountDownLatch release = new CountDownLatch(1);
    private final GovernedExecutor pool;

    /** Returns once that many tasks are running. */
    public Held(GovernedExecutor pool, int slots) throws InterruptedException {
        this.pool = pool;
        CountDownLatch started = new CountDownLatch(slots);
        for (int i = 0; i < slots; i++) {
            pool.submit(() -> {
                started.countDown();
                release.await();
                return null;
            });
        }
        started.await();
    }

    @Override
    public void close() {
        release.countDown();
        try {
            assertThat(pool.awaitIdle(Duration.ofSeconds(60))).isTrue();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
