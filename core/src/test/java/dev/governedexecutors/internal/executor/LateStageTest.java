package dev.governedexecutors.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import dev.governedexecutors.spi.PoolHost;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A stage that is attached just after a worker has ended a task and started its next. The test takes the worker's steps. */
class LateStageTest {
    private final FakeTimer clock = new FakeTimer();
    private final List<Worker> workers = new ArrayList<>();
    private final Pool pool = Pools.start(
            GovernedExecutor.builder("late").maxSize(1).settings(),
            (worker, abandon) -> workers.add((Worker) worker),
            new PoolHost() {},
            clock);

    @Test
    void theFutureIsCompleteBeforeTheNextTaskStartsSoNoStageCanDelayThatTask() {
        CompletableFuture<String> first = pool.submit(() -> "first");
        Runnable second = () -> {};
        pool.execute(second);
        Worker worker = workers.get(0);
        worker.setThread(Thread.currentThread());

        Task next = worker.runTask(worker.takeTask());

        assertThat(next.original()).isSameAs(second);
        assertThat(first).isCompletedWithValue("first");
    }

    @Test
    void aDependentThatThePoolWasNotToldOfRunsBeforeTheNextTaskStarts() {
        CompletableFuture<String> first = pool.submit(() -> "first");
        pool.execute(() -> {});
        CompletableFuture<Integer> runningMeanwhile =
                CompletableFuture.allOf(first).thenApply(done -> pool.running(1).size());
        Worker worker = workers.get(0);
        worker.setThread(Thread.currentThread());

        assertThat(worker.runTask(worker.takeTask())).isNotNull();

        assertThat(runningMeanwhile).isCompletedWithValue(0);
    }

    /** What {@link QuietCompleter} needs of the JDK. */
    @Test
    void aStageOfACompletedFutureSetsTheValueOfItsTargetAndRunsNoneOfThatTargetsDependents() {
        CompletableFuture<Object> target = new CompletableFuture<>();
        CompletableFuture<Object> dependent = target.thenApply(value -> value);
        CompletableFuture<Object> source = new CompletableFuture<>() {
            @Override
            @SuppressWarnings("unchecked")
            public <U> CompletableFuture<U> newIncompleteFuture() {
                return (CompletableFuture<U>) target;
            }
        };
        source.complete("value");

        source.thenApply(value -> value);

        assertThat(target.getNow("none")).isEqualTo("value");
        assertThat(dependent).isNotDone();
        assertThat(target.getNumberOfDependents()).isEqualTo(1);
        target.complete("ignored");
        assertThat(dependent).isCompletedWithValue("value");
    }
}
