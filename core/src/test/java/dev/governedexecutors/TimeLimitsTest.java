package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.DEADLINE;
import static dev.governedexecutors.Refusal.Reason.EXPIRED;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Deadlines and timeouts with real threads and the real timer. */
class TimeLimitsTest extends PoolTestBase {
    /** Long enough for a task to be accepted and started on a busy machine. */
    private static final Duration SOON = ofMillis(400);

    @Test
    void aTaskThatIgnoresItsInterruptFailsOnTimeAndKeepsItsSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).runTimeout(SOON));
        Hold hold = hold();
        CompletableFuture<?> stubborn = pool.submit(hold);
        CompletableFuture<Boolean> next = pool.submit(Thread::interrupted);
        assertThat(failureOf(stubborn))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("it ran longer than run-timeout 400 ms");
        hold.awaitInterrupt();
        PoolSnapshot now = addsUp(pool);
        assertThat(List.of(now.active(), now.lingering(), now.queued())).containsExactly(1, 1, 1);
        hold.release();
        assertThat(result(next)).isFalse();
        assertThat(idle(pool).tasks().timedOut()).isEqualTo(1);
        assertThat(logLines()).singleElement().asString().contains("interrupted a task");
    }

    @Test
    void aTaskThatEndsAsItsTimeoutFiresHasOneOutcomeAndTheNextIsNotInterrupted() throws Exception {
        GovernedExecutor pool = start(sized(1, 2).runTimeout(Duration.ofNanos(200_000)));
        long timedOut = 0;
        for (int i = 0; i < 2_000; i++) {
            long nanos = 100_000 + 100L * i;
            CompletableFuture<?> racing = pool.submit(() -> LockSupport.parkNanos(nanos));
            CompletableFuture<Boolean> next = pool.submit(Thread::interrupted);
            // The next may be interrupted only by a timeout of its own, and then its future fails.
            assertThat(result(next.exceptionally(own -> false))).isFalse();
            result(racing.exceptionally(thrown -> null));
            timedOut += (racing.isCompletedExceptionally() ? 1 : 0) + (next.isCompletedExceptionally() ? 1 : 0);
        }
        PoolSnapshot.Tasks tasks = idle(pool).tasks();
        assertThat(tasks.timedOut()).isEqualTo(timedOut);
        assertThat(tasks.succeeded()).isEqualTo(4_000 - timedOut);
    }

    @Test
    void aTaskThatSwallowsItsInterruptGetsAnotherAndIsCountedOnce() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).runTimeout(SOON));
        Hold retrying = hold();
        pool.execute(retrying);

        retrying.awaitInterrupt();
        retrying.awaitInterrupt();

        retrying.release();
        assertThat(idle(pool).tasks().timedOut()).isOne();
    }

    @Test
    void aCancelledTaskThatRunsOnIsStillInterruptedAtItsTimeout() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).runTimeout(SOON));
        Hold hold = hold();
        CompletableFuture<?> future = pool.submit(hold);
        hold.awaitEntered(1);
        boolean cancelled = future.cancel(false);
        hold.awaitInterrupt();
        assertThat(addsUp(pool).tasks().timedOut()).isEqualTo(cancelled ? 0 : 1);
    }

    @Test
    void aStageThatBlocksDelaysNoOtherTimeoutInAnyPool() {
        GovernedExecutor pool = start(sized(3, 0).runTimeout(SOON));
        GovernedExecutor other = start(sized(1, 0).runTimeout(SOON));
        Hold stage = hold();
        for (GovernedExecutor each : List.of(pool, pool, pool, other)) {
            each.submit(hold()).whenComplete((value, thrown) -> stage.run());
        }
        stage.awaitEntered(4);
    }

    @Test
    void aDeadlineDropsAQueuedTaskButNeitherARunningOneNorItsChildren() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = hold();
        CompletableFuture<CompletableFuture<String>> parent = pool.withDeadline(SOON)
                .submit(() -> {
                    hold.run();
                    return pool.submit(() -> "child");
                });
        hold.awaitEntered(1);
        CompletableFuture<?> queued = pool.withDeadline(SOON).submit(NOTHING);
        FutureTask<?> theirs = new FutureTask<>(NOTHING, null);
        pool.withDeadline(SOON).execute(theirs);
        lost(EXPIRED, queued);
        until(theirs::isCancelled);
        hold.release();
        assertThat(result(result(parent))).isEqualTo("child");
        hold.assertNotInterrupted();
    }

    @Test
    void aTaskWhoseFutureIsOutOfReachRunsThoughItsDeadlineHasPassed() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        CompletableFuture<String> unreachable = CompletableFuture.supplyAsync(() -> "ran", pool.withDeadline(SOON));
        lost(EXPIRED, pool.withDeadline(SOON).submit(NOTHING));
        hold.release();
        assertThat(result(unreachable)).isEqualTo("ran");
    }

    @Test
    void aBlockedSubmitterGivesUpAtItsDeadline() {
        GovernedExecutor pool =
                start(sized(1, 0).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(PoolSettings.NONE));
        occupy(pool, 1);
        refused(DEADLINE, () -> pool.withDeadline(ofMillis(5)).execute(NOTHING));
    }
}
