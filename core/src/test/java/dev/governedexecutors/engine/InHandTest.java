package dev.governedexecutors.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** A stage that is attached just after a worker has begun its next task. The test's thread takes the worker's steps. */
@SuppressWarnings("FutureReturnValueIgnored")
class InHandTest {
    private static final Duration RUN_TIMEOUT = Duration.ofSeconds(10);

    private final FakeClock clock = new FakeClock();
    private final List<Worker> hired = new ArrayList<>();
    private final List<String> ran = new ArrayList<>();
    private final PoolSettings settings =
            GovernedExecutor.builder("hand").maxSize(1).runTimeout(RUN_TIMEOUT).settings();
    private final Pool pool = Pool.start(settings, hired::add, null, new PoolHost() {}, clock);
    private final Runnable secondTask = this::runSecond;

    private CompletableFuture<?> first;
    private CompletableFuture<?> second;
    private Worker worker;
    private Task inHand;

    @BeforeEach
    void endTheFirstTaskAndBeginTheSecond() {
        first = pool.submit(() -> {});
        second = pool.submit(secondTask);
        pool.execute(() -> ran.add("third"));
        worker = hired.get(0);
        worker.attach(Thread.currentThread());
        inHand = worker.runAndEnd(worker.seek());
        assertThat(inHand.original()).isSameAs(secondTask);
    }

    private void runSecond() {
        ran.add("second" + (MDC.get("user") == null ? "" : " as another user"));
    }

    private void completeTheFirstAndWorkOn(Runnable stage) {
        CompletableFuture<?> staged = first.thenRun(stage);
        workOn(worker, worker.deliver((TaskFuture<?>) first, inHand));
        staged.join();
    }

    private static void workOn(Worker worker, Task begun) {
        for (Task task = begun; task != null; ) {
            assertThat(Thread.interrupted()).isFalse();
            task = worker.perform(task);
        }
    }

    @Test
    void aStageThatBlocksHasTheTaskGivenToAnotherThreadInItsTurn() {
        completeTheFirstAndWorkOn(() -> {
            clock.advance(Duration.ofNanos(2 * Patrol.PERIOD));
            Worker relief = hired.get(1);
            relief.attach(Thread.currentThread());
            workOn(relief, relief.seek());
            assertThat(ran).containsExactly("second", "third");
        });

        assertThat(ran).hasSize(2);
        assertThat(pool.snapshot().waitTime().count()).isEqualTo(3);
        assertThat(pool.floor.lifecycle.isIdle()).isTrue();
    }

    @Test
    void aCancelledTaskNeverRunsAndTheStageIsNotInterrupted() {
        completeTheFirstAndWorkOn(() -> {
            assertThat(second.cancel(true)).isTrue();
            assertThat(Thread.interrupted()).isFalse();
        });

        assertThat(ran).containsExactly("third");
    }

    @Test
    void theStagesTimeDoesNotCountAgainstTheTasksRunTimeout() {
        pool.reconfigure(changed -> changed.runTimeout(Duration.ofMillis(100)));
        completeTheFirstAndWorkOn(() -> clock.advance(Duration.ofMillis(200)));

        assertThat(ran).containsExactly("second", "third");
        assertThat(pool.snapshot().tasks().timedOut()).isZero();
    }

    @Test
    void shutdownNowReturnsTheTaskAsNeverStarted() {
        completeTheFirstAndWorkOn(
                () -> assertThat(pool.shutdownNow()).hasSize(2).startsWith(secondTask));

        assertThat(ran).isEmpty();
        assertThat(second).isCompletedExceptionally();
    }

    @Test
    void whatTheStageLeavesOnTheThreadDoesNotReachTheTask() {
        try {
            completeTheFirstAndWorkOn(() -> {
                MDC.put("user", "a");
                Thread.currentThread().interrupt();
            });
        } finally {
            MDC.clear();
        }

        assertThat(ran).containsExactly("second", "third");
    }
}
