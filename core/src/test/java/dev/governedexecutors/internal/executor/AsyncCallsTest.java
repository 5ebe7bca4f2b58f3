package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.TaskTimeoutException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** {@code callAsync}. */
class AsyncCallsTest extends OnCalls {
    private final CompletableFuture<String> stage = new CompletableFuture<>();

    @AfterEach
    void endTheStage() {
        stage.complete("at last");
    }

    @Test
    void theBodyRunsAtOnceAndItsSlotIsFreeBeforeTheFutureCompletes() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        Thread caller = Thread.currentThread();

        CompletableFuture<String> call = pool.callAsync(() -> Thread.currentThread() == caller ? stage : null);
        CompletableFuture<String> next =
                call.thenCompose(value -> pool.callAsync(() -> completedFuture(value + " again")));

        assertThat(pool.running(5))
                .singleElement()
                .satisfies(
                        running -> assertThat(running.thread().getStackTrace()).isEmpty());
        stage.complete("done");
        assertThat(result(next)).isEqualTo("done again");
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(2);
    }

    @Test
    void aBodyThatHadToWaitStartsOnAPoolThreadWithItsSubmittersContext() throws Exception {
        GovernedExecutor pool = track(sized(1, 1)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .blockTimeout(PoolSettings.NONE)
                .build());
        CompletableFuture<String> first = pool.callAsync(() -> stage);
        MDC.put("user", "bob");
        CompletableFuture<String> second =
                pool.callAsync(() -> completedFuture(Thread.currentThread().getName() + " " + MDC.get("user")));
        MDC.put("user", "alice");

        stage.complete("first");

        assertThat(result(first)).isEqualTo("first");
        assertThat(result(second)).isEqualTo("test-call bob");
    }

    @Test
    void everyFailureIsInTheFutureAndFreesTheSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        IOException broken = new IOException();

        assertThat(failureOf(pool.callAsync(() -> {
                    throw broken;
                })))
                .isSameAs(broken);
        assertThat(failureOf(pool.callAsync(
                        () -> CompletableFuture.failedFuture(broken).thenApply(same -> same))))
                .isSameAs(broken);
        assertThat(failureOf(pool.callAsync(() -> null))).hasMessageContaining("no stage");
        stage.cancel(false);
        assertThat(failureOf(pool.callAsync(() -> stage))).isInstanceOf(CancellationException.class);

        clock.advance(ofSeconds(2));
        assertThat(idle(pool).tasks().failed()).isEqualTo(4);
        assertThat(logLines()).isEmpty();
    }

    @Test
    void cancellingFreesAPlaceButLeavesAStartedStageItsSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        CompletableFuture<String> started = pool.callAsync(() -> stage);
        CompletableFuture<String> waiting = pool.callAsync(() -> completedFuture("never"));

        assertThat(waiting.cancel(true)).isTrue();
        assertThat(started.cancel(true)).isTrue();

        assertThat(addsUp(pool).queued()).isZero();
        assertThat(addsUp(pool).lingering()).isOne();
        assertThat(stage.complete("late")).isTrue();
        assertThat(idle(pool).tasks().cancelled()).isEqualTo(2);
    }

    @Test
    void pastRunTimeoutTheFutureFailsAndTheStageKeepsItsSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).runTimeout(ofMillis(5)));
        CompletableFuture<String> call = pool.callAsync(() -> stage);
        CompletableFuture<String> waiting = pool.callAsync(() -> stage);

        clock.advance(ofSeconds(1));

        assertThat(failureOf(call)).isInstanceOf(TaskTimeoutException.class).hasMessageContaining("timed out a call");
        lost(Reason.EXPIRED, waiting);
        assertThat(addsUp(pool).lingering()).isOne();
        assertThat(stage).isNotDone();
    }

    @Test
    void aTaskThatABodySubmitsToItsOwnPoolNeverQueuesBehindThatCall() {
        GovernedExecutor pool = start(sized(1, 5));

        lost(Reason.QUEUE_FULL, pool.callAsync(() -> pool.submit(() -> "ran").thenApply(String::trim)));
    }

    @Test
    void aLaterStageOnTheSamePoolNeverQueuesBehindTheCallsThatWaitForIt() throws Exception {
        GovernedExecutor pool = start(sized(2, 5));
        CompletableFuture<String> later = new CompletableFuture<>();
        CompletableFuture<String> first = pool.callAsync(() -> stage.thenApplyAsync(String::trim, pool));
        CompletableFuture<String> second = pool.callAsync(() -> later.thenApplyAsync(String::trim, pool));

        stage.complete("refused");
        lost(Reason.QUEUE_FULL, first);
        later.complete("ran");

        assertThat(result(second)).isEqualTo("ran");
    }

    @Test
    void aCallWhoseStageWaitsForItsOwnPoolThroughAnotherIsFreed() {
        GovernedExecutor pool = start(sized(1, 5));
        GovernedExecutor other = start(sized(1, 5));
        CompletableFuture<String> call =
                pool.callAsync(() -> other.submit(() -> pool.submit(() -> "ran").join()));

        until(() -> {
            clock.advance(ofSeconds(1));
            return call.isDone();
        });

        lost(Reason.STARVED, call);
    }

    @Test
    void aStageOfAnEvictedCallMayMakeCallsOnTheThreadThatEvictedIt() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        GovernedExecutor other = start(sized(1, 0));
        var first = pool.callAsync(() -> stage);
        CompletableFuture<String> evicted = pool.callAsync(() -> stage)
                .exceptionally(failure -> other.call(() -> {
                    stage.complete("free");
                    return "fallback";
                }));
        other.run(() -> {});

        assertThat(pool.withPriority(1).call(() -> addsUp(pool).active())).isOne();

        assertThat(List.of(result(first), result(evicted))).containsExactly("free", "fallback");
        assertThat(idle(other).tasks().succeeded()).isEqualTo(2);
    }

    @Test
    void aLongQueueOfStagesThatAreCompleteAtOnceDoesNotOverflowAStack() throws Exception {
        GovernedExecutor pool = track(sized(1, 20_000)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .blockTimeout(PoolSettings.NONE)
                .build());
        for (int i = 0; i <= 20_000; i++) {
            var unused = pool.callAsync(() -> stage);
        }

        stage.complete("go");

        assertThat(idle(pool).tasks().succeeded()).isEqualTo(20_001);
    }
}
