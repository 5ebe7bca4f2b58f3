package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** After its first call, a pool's calls take no lock. Nobody can tell. */
class CachedSlotsTest extends OnCalls {
    private GovernedExecutor calledOnce(int slots, int places) {
        GovernedExecutor pool = start(sized(slots, places));
        pool.run(() -> {});
        return pool;
    }

    @Test
    void everyCallIsCountedAndTimed() {
        GovernedExecutor pool = calledOnce(4, 0);

        for (int i = 0; i < 1_000; i++) {
            pool.run(() -> clock.advance(ofMillis(1)));
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> pool.run(() -> {
                    throw new IllegalStateException();
                }));
        pool.run(() -> {});

        PoolSnapshot now = pool.snapshot();
        assertThat(now.active()).isZero();
        assertThat(now.tasks().submitted()).isEqualTo(1_003);
        assertThat(now.tasks().succeeded()).isEqualTo(1_002);
        assertThat(now.tasks().failed()).isOne();
        assertThat(now.runTime().count()).isEqualTo(1_003);
        assertThat(now.runTime().total()).isEqualTo(ofSeconds(1));
    }

    @Test
    void aRunningCallHoldsItsSlotAndHandsItOn() throws Exception {
        GovernedExecutor pool = calledOnce(1, 1);
        Hold running = occupyByCall(pool);

        CompletableFuture<?> task = pool.submit(() -> {});
        refused(Reason.QUEUE_FULL, () -> pool.run(() -> {}));
        assertThat(pool.running(5)).hasSize(1);
        assertThat(task).isNotDone();
        running.release();

        result(task);
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(3);
    }

    @Test
    void aFreeSlotServesACallWithAPriority() {
        assertThat(calledOnce(1, 0).withPriority(1).call(() -> "ran")).isEqualTo("ran");
    }

    @Test
    void aShutdownWaitsForTheRunningCallAndRefusesTheNext() throws Exception {
        GovernedExecutor pool = calledOnce(2, 0);
        Hold running = occupyByCall(pool);
        pool.run(() -> {});

        pool.shutdown();

        refused(Reason.SHUTDOWN, () -> pool.run(() -> {}));
        assertThat(pool.isTerminated()).isFalse();
        running.release();
        until(pool::isTerminated);
    }

    @Test
    void aRunTimeoutAppliesToEveryCall() {
        GovernedExecutor pool = start(sized(1, 0).runTimeout(ofMillis(10)));
        pool.run(() -> {});

        pool.run(() -> clock.advance(ofMillis(20)));

        assertThat(pool.snapshot().tasks().timedOut()).isOne();
    }
}
