package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Refusal.Reason.EXPIRED;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolTestBase;
import dev.governedexecutors.internal.concurrent.SharedTimer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real timer, beside a pool that it cannot serve. */
class SharedTimerTest extends PoolTestBase {

    @ParameterizedTest
    @EnumSource
    void aPoolWhoseLocksAreHeldDelaysNoOtherAndCatchesUpAfterwards(PoolKind kind) throws Exception {
        assumeTrue(kind != PoolKind.VIRTUAL || Runtime.version().feature() >= 21);
        Pool pool = (Pool) start(sized(1, 5).kind(kind));
        occupy(pool, 1);
        CompletableFuture<?> expiring = pool.withDeadline(ofMillis(400)).submit(NOTHING);
        GovernedScheduler other = track(GovernedExecutor.builder("other").buildScheduler());
        Hold locks = hold();
        background(() -> pool.engine().limiter().inspect(view -> {
            locks.run();
            return true;
        }));
        locks.awaitEntered(1);

        try {
            assertThat(result(other.schedule(() -> "ran", 500, MILLISECONDS))).isEqualTo("ran");
        } finally {
            locks.release();
        }

        lost(EXPIRED, expiring);
    }

    @Test
    void aBackgroundThreadIsUsedAgain() {
        Set<Thread> used = new HashSet<>();

        until(() -> {
            CompletableFuture<Thread> ran = new CompletableFuture<>();
            SharedTimer.INSTANCE.startThread("test-background", () -> ran.complete(Thread.currentThread()));
            Thread thread = result(ran);
            until(() -> !thread.isAlive() || thread.getState() == Thread.State.TIMED_WAITING);
            return !used.add(thread) || used.size() == 100;
        });

        assertThat(used).hasSizeLessThan(100);
    }
}
