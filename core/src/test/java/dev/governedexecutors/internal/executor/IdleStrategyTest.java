package dev.governedexecutors.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class IdleStrategyTest extends OnAFakeClock {
    @Test
    void aWorkerThatParkedWithNoTimeLimitStillEndsAfterItsKeepAlive() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).keepAlive(Duration.ofMillis(1_500)));
        Thread worker = result(pool.submit(Thread::currentThread));
        until(() ->
                LockSupport.getBlocker(worker) instanceof IdleStrategy && worker.getState() == Thread.State.WAITING);

        clock.advance(Duration.ofMillis(1_500));

        until(() -> !worker.isAlive());
        assertThat(pool.snapshot().poolSize()).isZero();
    }
}
