package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.EVICTED;
import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static dev.governedexecutors.Refusal.Reason.SHUTDOWN;
import static dev.governedexecutors.RejectionPolicy.BLOCK;
import static dev.governedexecutors.RejectionPolicy.CALLER_RUNS;
import static dev.governedexecutors.RejectionPolicy.DISCARD;
import static dev.governedexecutors.RejectionPolicy.DISCARD_OLDEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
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
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

class PoliciesTest extends PoolTestBase {
    private Hold hold;

    /** One slot and one place, both taken. */
    private GovernedExecutor full(PoolBuilder builder) {
        GovernedExecutor pool = start(builder.maxSize(1).queueCapacity(1));
        hold = occupy(pool, 1);
        pool.execute(NOTHING);
        return pool;
    }

    private GovernedExecutor full(RejectionPolicy policy) {
        return full(builder().rejectionPolicy(policy));
    }

    @Test
    void invokeAnyRunsNoMoreTasksOnItsCallerOnceItsTimeIsUp() {
        GovernedExecutor pool = full(CALLER_RUNS);
        List<Callable<Integer>> tasks = List.of(Promises.failing(new Exception()), () -> 2);

        assertThatThrownBy(() -> pool.invokeAny(tasks, 0, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(pool.snapshot().tasks().callerRan()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "ABORT, 3, '[1, 2, 3]', []",
        "DISCARD, 0, '[1, 2, 3]', []",
        "DISCARD_OLDEST, 0, '[1, 5, 6]', []",
        "CALLER_RUNS, 0, '[1, 2, 3]', '[4, 5, 6]'"
    })
    void sixTasksMeetOneThreadAndTwoPlaces(RejectionPolicy policy, int throwsExpected, String byPool, String byCaller)
            throws Exception {
        GovernedExecutor pool = start(sized(1, 2).rejectionPolicy(policy));
        Hold blocked = hold();
        Thread caller = Thread.currentThread();
        Queue<Integer> onPool = new ConcurrentLinkedQueue<>();
        Queue<Integer> onCaller = new ConcurrentLinkedQueue<>();
        int thrown = 0;
        for (int id : List.of(1, 2, 3, 4, 5, 6)) {
            try {
                pool.execute(() -> {
                    if (Thread.currentThread().equals(caller)) {
                        onCaller.add(id);
                    } else {
                        blocked.run();
                        onPool.add(id);
                    }
                });
            } catch (RejectedExecutionException e) {
                thrown++;
            }
        }
        blocked.release();
        assertThat(idle(pool).tasks().submitted()).isEqualTo(6);
        assertThat(thrown).isEqualTo(throwsExpected);
        assertThat(onPool).hasToString(byPool);
        assertThat(onCaller).hasToString(byCaller);
    }

    @Test
    void discardReturnsAFutureThatHasAlreadyFailed() {
        GovernedExecutor pool = full(DISCARD);
        CompletableFuture<?> third = pool.submit(NOTHING);
        assertThat(third).isCompletedExceptionally();
        lost(QUEUE_FULL, third);
        assertThat(pool.snapshot().tasks().rejected(QUEUE_FULL)).isEqualTo(1);
        assertThat(logLines()).singleElement().asString().contains("refused a task");
    }

    @Test
    void discardOldestFailsTheEvictedFuture() {
        GovernedExecutor pool = full(DISCARD_OLDEST);
        CompletableFuture<?> evicted = pool.submit(NOTHING);
        pool.execute(NOTHING);
        assertThat(evicted).isCompletedExceptionally();
        lost(EVICTED, evicted);
        assertThat(addsUp(pool).tasks().dropped(EVICTED)).isEqualTo(2);
        assertThat(logLines()).singleElement().asString().contains("dropped a task: a newer task took its place");
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCARD", "DISCARD_OLDEST"})
    void aRunnableThatIsAFutureIsCancelledWhenItIsLost(RejectionPolicy policy) {
        GovernedExecutor pool = full(policy);
        FutureTask<String> theirs = new FutureTask<>(() -> "never");
        pool.execute(theirs);
        pool.execute(NOTHING);
        assertThat(theirs.isCancelled()).isTrue();
    }

    @Test
    void aTaskWhoseFutureIsOutOfReachIsRefusedAndNotDiscarded() {
        GovernedExecutor pool = full(DISCARD);
        refused(QUEUE_FULL, () -> CompletableFuture.supplyAsync(() -> 1, pool));
        refused(QUEUE_FULL, () -> new ExecutorCompletionService<>(pool).submit(() -> 1));
        assertThat(failureOf(CompletableFuture.completedFuture(1).thenApplyAsync(one -> one, pool)))
                .isInstanceOf(Refusal.class);
    }

    @Test
    void aTaskWhoseFutureIsOutOfReachIsNeverEvicted() throws Exception {
        for (boolean viaService : List.of(false, true)) {
            GovernedExecutor pool = full(DISCARD_OLDEST);
            Future<Integer> future = viaService
                    ? new ExecutorCompletionService<Integer>(pool).submit(() -> 1)
                    : CompletableFuture.supplyAsync(() -> 1, pool);
            refused(QUEUE_FULL, () -> pool.execute(NOTHING));
            hold.release();
            assertThat(result(future)).isEqualTo(1);
        }
    }

    @Test
    void invokeAllAndInvokeAnyEndUnderDiscard() throws Exception {
        GovernedExecutor pool = full(DISCARD);
        lost(QUEUE_FULL, pool.invokeAll(List.of(() -> 1)).get(0));
        assertThatThrownBy(() -> pool.invokeAny(List.of(() -> 1, () -> 2)))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void invokeAllAndInvokeAnyEndUnderDiscardOldest() throws Exception {
        GovernedExecutor pool = full(DISCARD_OLDEST);
        Background all = background(() -> assertThat(List.of(pool))
                .allSatisfy(p -> lost(EVICTED, p.invokeAll(List.of(() -> 1)).get(0))));
        all.parked();
        Background any = background(() ->
                assertThatThrownBy(() -> pool.invokeAny(List.of(() -> 1))).isInstanceOf(ExecutionException.class));
        result(all.done());
        pool.execute(NOTHING);
        result(any.done());
    }

    @Test
    void callerRunsGivesTheCallerItsMdcBackThoughTheTaskThrows() {
        GovernedExecutor pool = full(CALLER_RUNS);
        MDC.put("user", "a");
        Runnable task = () -> {
            MDC.put("user", "b");
            throw new IllegalStateException();
        };
        pool.execute(task);
        assertThat(failureOf(pool.submit(task))).isInstanceOf(IllegalStateException.class);
        assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("user", "a"));
        assertThat(addsUp(pool).tasks().callerRan()).isEqualTo(2);
        assertThat(pool.snapshot().lastFailure().type()).endsWith("IllegalStateException");
        assertThat(logLines()).contains("A task in pool 'test' threw.");
    }

    @ParameterizedTest
    @EnumSource(names = {"CALLER_RUNS", "BLOCK"})
    void anEventLoopNeitherRunsNorWaits(RejectionPolicy policy) {
        GovernedExecutor pool = full(builder().rejectionPolicy(policy).host(new PoolHost() {
            @Override
            public boolean onEventLoop() {
                return true;
            }
        }));
        assertThat(refused(QUEUE_FULL, () -> pool.execute(NOTHING)).getMessage())
                .contains("it is full");
    }

    @Test
    void callerRunsBlocksInsideATransaction() throws Exception {
        GovernedExecutor pool = full(builder().rejectionPolicy(CALLER_RUNS).host(new PoolHost() {
            @Override
            public boolean inTransaction() {
                return true;
            }
        }));
        AtomicReference<Thread> ranOn = new AtomicReference<>();
        Background caller = background(() -> pool.execute(() -> ranOn.set(Thread.currentThread())))
                .parked();
        hold.release();
        result(caller.done());
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(3);
        assertThat(ranOn.get()).isNotSameAs(caller.thread());
    }

    @Test
    void blockedSubmittersGetRoomInTheOrderTheyCame() throws Exception {
        GovernedExecutor pool = full(BLOCK);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        for (int id : List.of(1, 2, 3)) {
            background(() -> pool.execute(() -> order.add(id))).parked();
        }
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        hold.release();
        idle(pool);
        assertThat(order).containsExactly(1, 2, 3);
    }

    @Test
    void blockGivesUpAtItsTimeout() {
        GovernedExecutor pool = full(builder().rejectionPolicy(BLOCK).blockTimeout(Duration.ofMillis(5)));
        assertThat(refused(QUEUE_FULL, () -> pool.execute(NOTHING)).getMessage())
                .contains("still full after");
        assertThat(addsUp(pool).tasks().rejected()).isEqualTo(1);
    }

    @Test
    void anInterruptEndsTheWaitForRoomAndStaysSet() {
        GovernedExecutor pool = full(builder().rejectionPolicy(BLOCK).blockTimeout(PoolSettings.NONE));
        Thread.currentThread().interrupt();
        refused(QUEUE_FULL, () -> pool.execute(NOTHING));
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aBlockedSubmitterIsRefusedWhenThePoolShutsDown() throws Exception {
        GovernedExecutor pool = full(builder().rejectionPolicy(BLOCK).blockTimeout(PoolSettings.NONE));
        Background submitter = background(() -> pool.execute(NOTHING)).parked();
        pool.shutdown();
        lost(SHUTDOWN, submitter.done());
        hold.release();
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(2);
    }

    @Test
    void underBlockAWorkersOwnTasksAreQueuedBeyondTheCapacityAndInOrder() throws Exception {
        GovernedExecutor pool =
                start(sized(1, 0).rejectionPolicy(BLOCK).tenantShare(0.5).maxWait(Duration.ofNanos(1)));
        Queue<Integer> order = new ConcurrentLinkedQueue<>();

        result(pool.submit(() ->
                IntStream.range(0, 1_000).forEach(line -> pool.withTenant("a").execute(() -> order.add(line)))));

        assertThat(idle(pool).tasks().rejected()).isZero();
        assertThat(List.copyOf(order)).hasSize(1_000).isSorted();
    }

    @ParameterizedTest
    @CsvSource({"5, 10000", "1500, 15000"})
    void aWorkersOwnTasksHaveALimitThatTheRefusalNames(int capacity, int limit) {
        GovernedExecutor pool = start(sized(1, capacity).rejectionPolicy(BLOCK).blockTimeout(PoolSettings.NONE));

        Refusal refusal = lost(
                QUEUE_FULL, pool.submit(() -> IntStream.rangeClosed(0, limit).forEach(i -> pool.execute(NOTHING))));

        assertThat(refusal.queued()).isEqualTo(limit);
        assertThat(refusal.getMessage()).contains("follow-ups have filled the queue to their limit of " + limit);
    }

    @Test
    void aBatchUnderBlockRunsWholeAndHoldsOnlyTheBound() throws Exception {
        GovernedExecutor pool = start(sized(4, 8).rejectionPolicy(BLOCK).blockTimeout(PoolSettings.NONE));
        long before = heapInUse();
        for (int i = 0; i < 10_000; i++) {
            byte[] row = new byte[10_000];
            pool.execute(() -> row[0]++);
            if (i == 9_000) {
                assertThat(heapInUse() - before).isLessThan(4_000_000);
            }
        }
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(10_000);
    }

    @ParameterizedTest
    @EnumSource
    void afterShutdownEveryPolicyThrows(RejectionPolicy policy) {
        GovernedExecutor pool = full(policy);
        pool.shutdown();
        refused(SHUTDOWN, () -> pool.execute(NOTHING));
        refused(SHUTDOWN, () -> pool.submit(NOTHING));
    }

    @ParameterizedTest
    @EnumSource
    void tryExecuteIgnoresThePolicy(RejectionPolicy policy) {
        GovernedExecutor pool = full(policy);
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        assertThat(addsUp(pool).tasks().rejected()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCARD", "DISCARD_OLDEST"})
    void twoMillionSubmissionsToAStuckPoolLeaveTheHeapFlatAndTheLogShort(RejectionPolicy policy) {
        GovernedExecutor pool = full(policy);
        long before = heapInUse();
        for (int i = 0; i < 2_000_000; i++) {
            pool.execute(NOTHING);
        }
        assertThat(heapInUse() - before).isLessThan(2_000_000);
        assertThat(addsUp(pool).tasks().submitted()).isEqualTo(2_000_002);
        assertThat(log).hasSizeBetween(1, 12);
    }

    @Test
    void repeatedRefusalsAreCountedExactlyAndEndTheMomentThereIsRoom() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        Hold running = hold();
        CompletableFuture<?> first = pool.submit(running);
        CompletableFuture<?> queued = pool.submit(hold());
        for (Runnable makeRoom : List.<Runnable>of(
                () -> queued.cancel(false), () -> pool.reconfigure(settings -> settings.queueCapacity(2)), () -> {
                    running.release();
                    first.join();
                })) {
            for (int i = 0; i < 50; i++) {
                assertThat(pool.tryExecute(NOTHING)).isFalse();
                assertThat(refused(QUEUE_FULL, () -> pool.submit(NOTHING)).queued())
                        .isEqualTo(pool.settings().queueCapacity());
            }
            makeRoom.run();
            assertThat(pool.tryExecute(hold())).isTrue();
        }
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        pool.shutdown();
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        assertThat(addsUp(pool).tasks().rejections()).isEqualTo(Map.of(QUEUE_FULL, 302L, SHUTDOWN, 1L));
    }

    @Test
    void theTimeLimitOfInvokeAllAndInvokeAnyEndsAWaitForRoom() throws Exception {
        GovernedExecutor pool = full(builder().rejectionPolicy(BLOCK).blockTimeout(Duration.ofHours(1)));
        List<Callable<Integer>> tasks = List.of(() -> 1, () -> 2);

        assertThat(pool.invokeAll(tasks, 20, TimeUnit.MILLISECONDS)).hasSize(2).allMatch(Future::isCancelled);
        assertThatThrownBy(() -> pool.invokeAny(tasks, 20, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
    }
}
