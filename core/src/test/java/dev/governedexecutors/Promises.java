package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static dev.governedexecutors.Refusal.Reason.SHUTDOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** The promises that every kind of pool keeps. Each kind has a subclass. */
abstract class Promises extends PoolTestBase {

    /** False where the threads are the JDK's to end, and a cancel interrupts nothing. */
    boolean ownsItsThreads() {
        return true;
    }

    @Test
    void aTaskTakesASlotAsItIsAcceptedAndAnyOtherTakesAPlace() {
        GovernedExecutor pool = start(sized(2, 3));
        Hold hold = hold();
        for (int i = 1; i <= 5; i++) {
            pool.execute(hold);
            assertThat(pool.snapshot().active()).isEqualTo(Math.min(i, 2));
            assertThat(pool.snapshot().queued()).isEqualTo(Math.max(0, i - 2));
        }
        Refusal refusal = refused(QUEUE_FULL, () -> pool.execute(hold));
        assertThat(refusal.getMessage())
                .startsWith("Pool 'test' refused a task: it is full (2 of 2 running, 3 of 3 queued). Retry in ");
        assertThat(List.of(refusal.pool(), refusal.active(), refusal.queued())).isEqualTo(List.of("test", 2, 3));
        assertThat(pool.tryExecute(hold)).isFalse();
        assertThat(addsUp(pool).tasks().rejected(QUEUE_FULL)).isEqualTo(2);
    }

    @Test
    void whoeverSeesAFutureCompleteSeesTheCountAndTheFreeSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, leastQueue()));
        for (int i = 1; i <= 3_000; i++) {
            result(pool.submit(NOTHING));
            if (i % 2 == 0) {
                PoolSnapshot now = pool.snapshot();
                assertThat(now.tasks().succeeded()).isEqualTo(i);
                assertThat(now.active()).isZero();
            }
        }
    }

    @Test
    void tasksLeaveTheQueueInTheOrderTheyCame() throws Exception {
        GovernedExecutor pool = start(sized(1, 1_000));
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        IntStream.range(0, 1_000).forEach(i -> pool.execute(() -> order.add(i)));
        idle(pool);
        assertThat(order)
                .containsExactlyElementsOf(IntStream.range(0, 1_000).boxed().toList());
    }

    @Test
    void underContentionEachAcceptedTaskRunsOnceAndWithinTheBound() throws Exception {
        GovernedExecutor pool = start(sized(3, 16));
        int each = 20_000;
        AtomicIntegerArray balance = new AtomicIntegerArray(4 * each);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        AtomicInteger accepted = new AtomicInteger();
        List<Background> producers = IntStream.range(0, 4)
                .mapToObj(p -> background(() -> IntStream.range(p * each, (p + 1) * each)
                        .forEach(id -> {
                            if (pool.tryExecute(() -> {
                                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                                balance.decrementAndGet(id);
                                running.decrementAndGet();
                            })) {
                                balance.incrementAndGet(id);
                                accepted.incrementAndGet();
                            }
                        })))
                .toList();
        for (Background producer : producers) {
            while (!producer.done().isDone()) {
                PoolSnapshot now = addsUp(pool);
                assertThat(now.active()).isLessThanOrEqualTo(3);
                assertThat(now.queued()).isLessThanOrEqualTo(16);
            }
            result(producer.done());
        }
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(accepted.get());
        assertThat(IntStream.range(0, 4 * each).filter(id -> balance.get(id) != 0))
                .isEmpty();
        assertThat(most.get()).isBetween(1, 3);
    }

    @Test
    void everyTaskWithASlotStartsThoughTheOthersBlock() throws Exception {
        GovernedExecutor pool = start(sized(16, leastQueue()));
        for (int round = 0; round < 20; round++) {
            occupy(pool, 16).release();
            assertThat(idle(pool).tasks().succeeded()).isEqualTo(16L * (round + 1));
        }
    }

    @Test
    void cancellingAQueuedTaskFreesItsPlaceAtOnce() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        Hold hold = occupy(pool, 1);
        AtomicInteger ran = new AtomicInteger();
        CompletableFuture<Integer> queued = pool.submit(ran::incrementAndGet);
        assertThat(queued.cancel(false)).isTrue();
        assertThat(pool.tryExecute(NOTHING)).isTrue();
        hold.release();
        assertThat(idle(pool).tasks().cancelled()).isEqualTo(1);
        assertThat(queued).isCancelled();
        assertThat(ran).hasValue(0);
    }

    @Test
    void aCancelledTaskHoldsItsSlotUntilItsBodyReturns() throws Exception {
        GovernedExecutor pool = start(sized(1, leastQueue()));
        Hold hold = hold();
        CompletableFuture<?> future = pool.submit(hold);
        hold.awaitEntered(1);
        assertThat(future.cancel(true)).isTrue();
        if (ownsItsThreads()) {
            hold.awaitInterrupt();
        }
        assertThat(addsUp(pool).lingering()).isEqualTo(1);
        assertThat(pool.snapshot().active()).isEqualTo(1);
        assertThat(pool.longLived().tryExecute(NOTHING)).isFalse();
        hold.release();
        PoolSnapshot.Tasks tasks = idle(pool).tasks();
        assertThat(List.of(tasks.cancelled(), tasks.succeeded())).containsExactly(1L, 0L);
        hold.assertNotInterrupted();
    }

    @Test
    void completingAFutureFromOutsideCancelsWithoutAnInterrupt() throws Exception {
        GovernedExecutor pool = start(sized(1, 3));
        Hold hold = hold();
        CompletableFuture<String> running = pool.submit(hold, "late");
        hold.awaitEntered(1);
        CompletableFuture<String> timed = pool.submit(() -> "late").orTimeout(1, TimeUnit.MILLISECONDS);
        CompletableFuture<String> supplied = pool.submit(() -> "late").completeAsync(() -> "early", Runnable::run);
        assertThat(running.complete("early")).isTrue();
        assertThat(failureOf(timed)).isInstanceOf(TimeoutException.class);
        assertThat(pool.snapshot().queued()).isZero();
        hold.release();
        assertThat(idle(pool).tasks().cancelled()).isEqualTo(3);
        assertThat(List.of(result(running), result(supplied))).containsOnly("early");
        hold.assertNotInterrupted();
    }

    @Test
    void anInterruptMeantForOneTaskNeverReachesTheNext() throws Exception {
        GovernedExecutor pool = start(sized(1, 4));
        long cancelled = 0;
        for (int i = 0; i < raceRounds(); i++) {
            AtomicInteger started = new AtomicInteger();
            CompletableFuture<Integer> racing = pool.submit(started::incrementAndGet);
            CompletableFuture<Boolean> next = pool.submit(Thread::interrupted);
            for (int spin = 0; spin < i % 500 && started.get() == 0; spin++) {
                Thread.onSpinWait();
            }
            cancelled += racing.cancel(true) ? 1 : 0;
            assertThat(racing.isDone()).isTrue();
            assertThat(result(next)).isFalse();
        }
        assertThat(idle(pool).tasks().cancelled()).isEqualTo(cancelled);
    }

    int leastQueue() {
        return 0;
    }

    int raceRounds() {
        return 10_000;
    }

    @Test
    void anInterruptThatATaskLeavesSetNeverReachesTheNext() throws Exception {
        GovernedExecutor pool = start(sized(1, 4));
        Hold hold = occupy(pool, 1);
        pool.execute(() -> Thread.currentThread().interrupt());
        CompletableFuture<Boolean> next = pool.submit(Thread::interrupted);
        hold.release();
        assertThat(result(next)).isFalse();
    }

    @Test
    void anErrorFromExecuteIsLoggedInItsContextAndCostsNoSlot() throws Exception {
        GovernedExecutor pool = start(sized(2, leastQueue()));
        MDC.put("order", "7");
        pool.execute(() -> {
            throw new AssertionError("private detail");
        });
        PoolSnapshot now = idle(pool);
        assertThat(now.tasks().failed()).isEqualTo(1);
        assertThat(now.lastFailure().type()).isEqualTo("java.lang.AssertionError");
        assertThat(now.lastFailure().toString()).doesNotContain("private detail");
        assertThat(log).singleElement().satisfies(line -> {
            assertThat(line.getThrowableProxy().getMessage()).isEqualTo("private detail");
            assertThat(line.getMDCPropertyMap()).containsEntry("order", "7");
        });
        occupy(pool, 2);
    }

    @Test
    void anExceptionFromSubmitGoesToTheFutureAndIsNotLoggedIfSomethingWaits() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        Hold hold = occupy(pool, 1);
        Exception thrown = new Exception();
        CompletableFuture<Throwable> seen = pool.submit(failing(thrown)).handle((value, failure) -> failure);
        hold.release();
        assertThat(result(seen)).isSameAs(thrown);
        pool.close();
        assertThat(pool.snapshot().tasks().failed()).isEqualTo(1);
        assertThat(log).isEmpty();
    }

    @Test
    void failuresThatNothingWaitsOnAreLoggedAtALimitedRate() throws Exception {
        GovernedExecutor pool = start(sized(2, 100));
        for (int i = 0; i < 100; i++) {
            pool.submit(failing(new Exception()));
        }
        assertThat(idle(pool).tasks().failed()).isEqualTo(100);
        until(() -> !log.isEmpty());
        pool.close();
        assertThat(logLines()).hasSizeLessThan(4).allMatch(line -> line.contains("nothing waits on its future"));
    }

    @Test
    void aStageThatBlocksCostsNoSlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        Hold first = hold();
        Hold stage = hold();
        pool.submit(first).thenRun(stage);
        CompletableFuture<String> next = pool.submit(() -> "ran");
        first.release();
        stage.awaitEntered(1);
        assertThat(result(next)).isEqualTo("ran");
    }

    @Test
    void aStageCanSubmitAgainAndWaitForTheResult() throws Exception {
        GovernedExecutor pool = start(sized(2, leastQueue()));
        Hold first = hold();
        CompletableFuture<Integer> chain = pool.submit(first, 1)
                .thenApply(one -> one + pool.submit(() -> 2).join());
        first.release();
        assertThat(result(chain)).isEqualTo(3);
    }

    @Test
    void shutdownRunsWhatWasAcceptedAndRefusesTheRest() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        CompletableFuture<String> queued = pool.submit(() -> "ran");
        pool.shutdown();
        refused(SHUTDOWN, () -> pool.execute(NOTHING));
        assertThat(pool.isShutdown()).isTrue();
        assertThat(pool.awaitTermination(1, TimeUnit.MILLISECONDS)).isFalse();
        hold.release();
        pool.close();
        assertThat(pool.isTerminated()).isTrue();
        assertThat(queued).isCompletedWithValue("ran");
        hold.assertNotInterrupted();
    }

    @Test
    void shutdownNowReturnsTheTasksAsTheyWerePassedInAndEndsTheirFutures() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        Runnable submitted = hold();
        FutureTask<String> theirs = new FutureTask<>(() -> "never");
        pool.execute(NOTHING);
        CompletableFuture<?> ofRunnable = pool.submit(submitted);
        pool.execute(theirs);
        CompletableFuture<String> ofCallable = pool.submit(() -> "elsewhere");

        List<Runnable> unstarted = pool.shutdownNow();

        assertThat(unstarted).hasSize(4).startsWith(NOTHING, submitted, theirs);
        unstarted.get(3).run();
        assertThat(result((Future<?>) unstarted.get(3))).isEqualTo("elsewhere");
        lost(SHUTDOWN, ofRunnable);
        lost(SHUTDOWN, ofCallable);
        assertThat(theirs.isCancelled()).isTrue();
        assertThat(addsUp(pool).tasks().dropped(SHUTDOWN)).isEqualTo(4);
        hold.awaitInterrupt();
    }

    @Test
    void aTimedShutdownDropsWhatIsLeftAndSaysHowMany() {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        CompletableFuture<?> queued = pool.submit(NOTHING);
        background(() -> {
            hold.awaitInterrupt();
            hold.release();
        });
        pool.shutdown(Duration.ofMillis(5));
        lost(SHUTDOWN, queued);
        assertThat(logLines())
                .contains("Pool 'test' did not drain within 5 ms: 1 tasks never started, and 1 were still running.");
    }

    @Test
    void anInterruptTurnsCloseIntoShutdownNow() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        CompletableFuture<?> queued = pool.submit(NOTHING);
        Background closer = background(() -> {
                    pool.close();
                    assertThat(Thread.interrupted()).isTrue();
                })
                .parked();
        closer.thread().interrupt();
        lost(SHUTDOWN, queued);
        hold.release();
        result(closer.done());
    }

    @Test
    void aSuspendedPoolRefusesUntilItIsResumed() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold hold = occupy(pool, 1);
        CompletableFuture<?> queued = pool.submit(NOTHING);
        assertThat(pool.suspend()).isEqualTo(1);
        lost(SHUTDOWN, queued);
        refused(SHUTDOWN, () -> pool.execute(NOTHING));
        assertThat(pool.isShutdown()).isFalse();
        hold.release();
        until(() -> pool.snapshot().poolSize() == 0 || !ownsItsThreads());
        idle(pool);
        pool.resume();
        assertThat(result(pool.submit(() -> "again"))).isEqualTo("again");
    }

    @Test
    void submittersThatRaceWithShutdownAreEachRefusedOrServed() throws Exception {
        for (int round = 0; round < 50; round++) {
            GovernedExecutor pool = start(sized(2, 1_000));
            AtomicInteger owed = new AtomicInteger();
            Background producer = background(() -> {
                while (!pool.isShutdown()) {
                    owed.addAndGet(pool.tryExecute(owed::decrementAndGet) ? 1 : 0);
                }
            });
            until(() -> pool.snapshot().tasks().submitted() > 0);
            pool.close();
            result(producer.done());
            assertThat(owed).hasValue(0);
        }
    }

    @Test
    void anIdlePoolHoldsNoFinishedTask() throws Exception {
        GovernedExecutor pool = start(sized(2, 5));
        List<WeakReference<Object>> gone = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            gone.addAll(runAndForget(pool));
        }
        idle(pool);
        until(() -> {
            System.gc();
            return gone.stream().allMatch(reference -> reference.get() == null);
        });
    }

    private static List<WeakReference<Object>> runAndForget(GovernedExecutor pool) throws Exception {
        Object value = new Object();
        Runnable plain = () -> assertThat(value).isNotNull();
        pool.execute(plain);
        result(pool.submit(() -> value));
        return List.of(new WeakReference<>(value), new WeakReference<>(plain));
    }

    @Test
    void aTaskSeesItsSubmittersMdcAndNothingLeftByAnother() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        MDC.put("user", "a");
        assertThat(result(pool.submit(MDC::getCopyOfContextMap))).isEqualTo(Map.of("user", "a"));
        MDC.clear();
        Hold hold = occupy(pool, 1);
        pool.submit(() -> MDC.put("left", "by a task")).thenRun(() -> MDC.put("left", "by a stage"));
        CompletableFuture<Map<String, String>> seen = pool.submit(MDC::getCopyOfContextMap);
        hold.release();
        assertThat(result(seen)).isNullOrEmpty();
    }

    @Test
    void everyTasksWaitAndRunAreRecorded() throws Exception {
        GovernedExecutor pool = start(sized(1, 10));
        AtomicInteger heard = new AtomicInteger();
        pool.addTimingListener((wait, run) -> heard.incrementAndGet());
        Hold hold = occupy(pool, 1);
        pool.execute(NOTHING);
        until(() -> pool.snapshot().oldestWait().toMillis() >= 20);
        assertThat(pool.running(5))
                .singleElement()
                .satisfies(task -> assertThat(task.age().toMillis()).isGreaterThanOrEqualTo(20));
        hold.release();
        PoolSnapshot now = idle(pool);
        assertThat(heard).hasValue(2);
        for (PoolSnapshot.Timing timing : List.of(now.waitTime(), now.runTime())) {
            assertThat(timing.count()).isEqualTo(2);
            assertThat(timing.total().toMillis()).isGreaterThanOrEqualTo(20);
            assertThat(timing.p99().toMillis()).isGreaterThanOrEqualTo(19);
        }
    }

    @Test
    void invokeAllWaitsForEveryTaskAndKeepsTheirOrder() throws Exception {
        GovernedExecutor pool = start(sized(2, 10));
        Exception thrown = new Exception();
        List<Future<Integer>> futures = pool.invokeAll(List.of(() -> 1, failing(thrown), () -> 3));
        assertThat(futures).allMatch(Future::isDone);
        assertThat(List.of(result(futures.get(0)), failureOf(futures.get(1)), result(futures.get(2))))
                .isEqualTo(List.of(1, thrown, 3));
    }

    @Test
    void invokeAllCancelsWhatIsLateOrFollowsARefusal() throws Exception {
        GovernedExecutor pool = start(sized(1, 2));
        occupy(pool, 1);
        assertThat(pool.invokeAll(List.of(() -> 1, () -> 2), 5, TimeUnit.MILLISECONDS))
                .hasSize(2)
                .allMatch(Future::isCancelled);
        refused(QUEUE_FULL, () -> pool.invokeAll(List.of(() -> 1, () -> 2, () -> 3)));
        assertThat(pool.snapshot().queued()).isZero();
    }

    @Test
    void invokeAnyGivesOneSuccessOrTheLastFailure() throws Exception {
        GovernedExecutor pool = start(sized(1, 10));
        Exception thrown = new Exception();
        assertThat(pool.<Integer>invokeAny(List.of(failing(thrown), () -> 2))).isEqualTo(2);
        assertThatThrownBy(() -> pool.invokeAny(List.of(failing(thrown), failing(thrown))))
                .isInstanceOf(ExecutionException.class)
                .hasCause(thrown);
        assertThatThrownBy(() -> pool.invokeAny(List.of())).isInstanceOf(IllegalArgumentException.class);
        occupy(pool, 1);
        assertThatThrownBy(() -> pool.invokeAny(List.of(() -> 1), 5, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        assertThat(pool.snapshot().queued()).isZero();
    }

    @Test
    void aCompletionServiceWorks() throws Exception {
        ExecutorCompletionService<String> service = new ExecutorCompletionService<>(start(sized(1, 1)));
        service.submit(() -> "done");
        assertThat(result(service.take())).isEqualTo("done");
    }

    @Test
    void aNullTaskIsRefusedAndNotCounted() {
        GovernedExecutor pool = start(builder());
        assertThatThrownBy(() -> pool.execute(null)).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> pool.submit((Callable<?>) null)).isInstanceOf(NullPointerException.class);
        assertThat(pool.snapshot().tasks().submitted()).isZero();
    }

    static <T> Callable<T> failing(Exception thrown) {
        return () -> {
            throw thrown;
        };
    }
}
