package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import dev.governedexecutors.spi.Parking;
import dev.governedexecutors.spi.PoolHost;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** {@code call} and {@code run}. */
class CallsTest extends OnCalls {
    @Test
    void theBodyRunsOnItsCallersThreadAsItIsAndNoThreadStarts() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        List<Long> timed = new ArrayList<>();
        pool.addTimingListener((wait, run) -> timed.add(run));

        Thread thread = pool.call(() -> {
            MDC.put("left", "by the body");
            assertThat(pool.running(5))
                    .extracting(PoolSnapshot.Running::thread)
                    .containsExactly(Thread.currentThread());
            clock.advance(ofMillis(7));
            return Thread.currentThread();
        });

        assertThat(thread).isSameAs(Thread.currentThread());
        assertThat(MDC.get("left")).isEqualTo("by the body");
        assertThat(timed).containsExactly(ofMillis(7).toNanos());
        assertThat(idle(pool).tasks().succeeded()).isOne();
        assertThat(pool.snapshot().largestPoolSize()).isZero();
    }

    @Test
    void theCallerGetsTheBodysOwnExceptionWhichIsCountedAndNotLogged() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        IOException broken = new IOException();

        assertThatThrownBy(() -> pool.run(() -> {
                    throw broken;
                }))
                .isSameAs(broken);

        clock.advance(ofSeconds(2));
        assertThat(idle(pool).tasks().failed()).isOne();
        assertThat(pool.snapshot().lastFailure().type()).isEqualTo("java.io.IOException");
        assertThat(logLines()).isEmpty();
    }

    @Test
    void tasksAndCallsWaitInOneQueue() throws Exception {
        GovernedExecutor pool = start(sized(1, 3));
        Queue<String> order = new ConcurrentLinkedQueue<>();
        Hold first = occupyByCall(pool);
        pool.execute(() -> order.add("task"));
        Background call = queued(pool, () -> pool.run(() -> order.add("call")));
        CompletableFuture<?> last = pool.submit(() -> order.add("last task"));
        refused(Reason.QUEUE_FULL, () -> pool.run(() -> {}));

        first.release();

        result(call.done());
        result(last);
        assertThat(order).containsExactly("task", "call", "last task");
    }

    @ParameterizedTest
    @EnumSource(names = {"ABORT", "CALLER_RUNS", "DISCARD"})
    void aCallNeverRunsOutsideTheLimitAndItsRefusalIsNeverHidden(RejectionPolicy policy) {
        GovernedExecutor pool = start(sized(1, 0).rejectionPolicy(policy));
        occupy(pool, 1);

        assertThat(refused(Reason.QUEUE_FULL, () -> pool.run(() -> {})).getMessage())
                .startsWith("Pool 'test' refused a call: it is full");
        lost(Reason.QUEUE_FULL, pool.callAsync(CompletableFuture::new));
    }

    @Test
    void aCallWaitsForOneSecondOrMaxWaitOrBlockTimeout() throws Exception {
        Map<Duration, PoolBuilder> builders = Map.of(
                ofSeconds(1), sized(1, 1),
                ofSeconds(3), sized(1, 1).maxWait(ofSeconds(3)),
                ofSeconds(10), sized(1, 1).rejectionPolicy(RejectionPolicy.BLOCK));
        builders.forEach((patience, builder) -> {
            GovernedExecutor pool = start(builder);
            occupyByCall(pool);
            Background call = queued(pool, () -> pool.run(() -> {}));

            clock.advance(patience.minusNanos(1));
            assertThat(pool.snapshot().queued()).isOne();
            clock.advance(Duration.ofNanos(1));

            lost(Reason.EXPIRED, call.done());
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anInterruptEndsTheWaitForASlotOrAPlaceAndStaysSet(int places) throws Exception {
        GovernedExecutor pool = start(sized(1, places).rejectionPolicy(RejectionPolicy.BLOCK));
        occupyByCall(pool);
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> pool.run(() -> {})).isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(addsUp(pool).queued()).isZero();
    }

    @Test
    void aCallTakesThePlaceOfTheNewestCallOfTheLowestPriorityAndNeverOfATask() {
        GovernedExecutor pool = start(sized(1, 3));
        occupyByCall(pool);
        pool.withPriority(-5).execute(NOTHING);
        Background older = queued(pool, () -> pool.run(() -> {}));
        Background newer = queued(pool, () -> pool.run(() -> {}));
        refused(Reason.QUEUE_FULL, () -> pool.run(() -> {}));

        CompletableFuture<?> urgent = pool.withPriority(1).callAsync(CompletableFuture::new);

        lost(Reason.EVICTED, newer.done());
        assertThat(older.done()).isNotDone();
        assertThat(urgent).isNotDone();
    }

    @Test
    void pastRunTimeoutACallCountsAsTimedOutButIsNotInterruptedAndGetsItsResult() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).runTimeout(ofMillis(5)));

        String result = pool.call(() -> {
            clock.advance(ofMillis(6));
            assertThat(addsUp(pool).lingering()).isOne();
            return Thread.currentThread().isInterrupted() ? "interrupted" : "late";
        });

        assertThat(result).isEqualTo("late");
        assertThat(idle(pool).tasks().timedOut()).isOne();
    }

    @Test
    void aNestedCallRunsInItsThreadsSlotUnlessItHasAnotherKey() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        GovernedExecutor other = start(sized(1, 5));

        assertThat(result(pool.submit(() -> other.call(() -> pool.call(() -> "in a task")))))
                .isEqualTo("in a task");
        pool.withKey(1).run(() -> {
            pool.run(() -> pool.withKey(1).run(() -> {}));
            assertThat(refused(Reason.QUEUE_FULL, () -> pool.withKey(2).run(() -> {}))
                            .getMessage())
                    .contains("its caller holds a slot of this pool");
            lost(Reason.QUEUE_FULL, pool.callAsync(CompletableFuture::new));
        });

        assertThat(idle(pool).tasks().submitted()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"inside a transaction", "on an event-loop thread"})
    void aCallerThatMustNotWaitGetsAFreeSlotOrIsToldWhy(String where) {
        host = new PoolHost() {
            @Override
            public boolean inTransaction() {
                return where.contains("transaction");
            }

            @Override
            public boolean onEventLoop() {
                return where.contains("loop");
            }
        };
        GovernedExecutor pool = start(sized(1, 5).rejectionPolicy(RejectionPolicy.BLOCK));
        assertThat(pool.call(() -> "ran")).isEqualTo("ran");
        occupy(pool, 1);

        assertThat(refused(Reason.QUEUE_FULL, () -> pool.run(() -> {})).getMessage())
                .contains("cannot wait " + where);
    }

    @Test
    void overThePoolsShareOfServerThreadsOnlyAMoreImportantCallWaits() {
        AtomicInteger parked = new AtomicInteger();
        host = new PoolHost() {
            @Override
            public Parking beginParking() {
                return parked.incrementAndGet() > 1 ? Parking.OVER_SHARE : Parking.WITHIN_SHARE;
            }

            @Override
            public void endParking() {
                parked.decrementAndGet();
            }
        };
        GovernedExecutor pool = start(sized(1, 5));
        Hold first = occupyByCall(pool);
        Background ordinary = queued(pool, () -> pool.run(() -> {}));

        assertThat(refused(Reason.QUEUE_FULL, () -> pool.run(() -> {})).getMessage())
                .contains("the server's threads");
        Background urgent = background(() -> pool.withPriority(1).run(() -> {}));

        lost(Reason.EVICTED, ordinary.done());
        first.release();
        urgent.done().join();
        assertThat(parked).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void callsThatWaitForEachOthersPoolsWithNoLimitAreFoundAndOneIsDropped(int places) {
        List<GovernedExecutor> pools = Stream.of("a", "b")
                .map(name -> start(GovernedExecutor.builder(name)
                        .maxSize(1)
                        .queueCapacity(places)
                        .rejectionPolicy(RejectionPolicy.BLOCK)
                        .blockTimeout(PoolSettings.NONE)))
                .toList();
        Hold bothInside = hold();
        List<Background> callers = Stream.of(0, 1)
                .map(i -> background(() -> pools.get(i).run(() -> {
                    bothInside.run();
                    pools.get(1 - i).run(() -> {});
                })))
                .toList();
        bothInside.awaitEntered(2);
        bothInside.release();

        until(() -> {
            clock.advance(ofSeconds(1));
            return callers.stream().allMatch(caller -> caller.done().isDone());
        });

        assertThat(pools.stream()
                        .mapToLong(pool -> pool.snapshot().tasks().dropped(Reason.STARVED))
                        .sum())
                .isOne();
        assertThat(logLines()).anyMatch(line -> line.contains("starvation"));
    }

    @Test
    void aHungCallIsReportedAsStalledWithItsFrame() {
        GovernedExecutor pool = start(sized(1, 0));
        occupyByCall(pool);

        until(() -> {
            refused(Reason.QUEUE_FULL, () -> pool.run(() -> {}));
            clock.advance(ofSeconds(1));
            return pool.snapshot().diagnosis().has(Diagnosis.Code.STALLED);
        });

        assertThat(logLines()).anyMatch(line -> line.contains("stalled") && line.contains("Hold.run"));
    }

    @Test
    void aLiveChangeStartsTheCallsThatWait() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        occupyByCall(pool);
        Background call = queued(pool, () -> pool.run(() -> {}));

        pool.reconfigure(settings -> settings.maxSize(2));

        result(call.done());
        assertThat(pool.snapshot().tasks().succeeded()).isOne();
    }

    @Test
    void shutdownWaitsForARunningCallAndDoesNotInterruptIt() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        Hold running = occupyByCall(pool);
        Background waiting = queued(pool, () -> pool.run(() -> {}));

        assertThat(pool.shutdownNow()).isEmpty();

        lost(Reason.SHUTDOWN, waiting.done());
        refused(Reason.SHUTDOWN, () -> pool.run(() -> {}));
        assertThat(pool.isTerminated()).isFalse();
        running.release();
        assertThat(pool.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
        running.assertNotInterrupted();
    }

    @Test
    void aTaskThatMustNotQueueGetsAFreeSlotOrIsRefused() {
        HostedPool pool = (HostedPool) start(sized(1, 5).rejectionPolicy(RejectionPolicy.BLOCK));
        PoolView immediate = pool.view(Acceptance.IMMEDIATE, false);
        occupy(immediate, 1);

        refused(Reason.QUEUE_FULL, () -> immediate.execute(NOTHING));
    }

    @Test
    void anotherPoolsRefusalsDoNotMoveTheAdaptiveLimit() {
        assertThat(lowestLimitWhenCallsEndWith(null)).isLessThan(16);
        assertThat(lowestLimitWhenCallsEndWith(new IllegalStateException(catchThrowable(() -> {
                    GovernedExecutor stopped = start(sized(1, 0));
                    stopped.shutdown();
                    stopped.run(() -> {});
                }))))
                .isEqualTo(16);
    }

    /** Under a standing overload, in which the search tries lower limits. */
    private int lowestLimitWhenCallsEndWith(Throwable failure) {
        GovernedExecutor pool = start(sized(16, 16).maxWait(ofMillis(100)).adaptive(true));
        int lowest = 16;
        for (int i = 0; i < 5_000; i++) {
            var unused = pool.callAsync(() -> {
                CompletableFuture<String> stage = new CompletableFuture<>();
                clock.at(clock.now() + ofMillis(20).toNanos(), () -> {
                    boolean first = failure == null ? stage.complete("") : stage.completeExceptionally(failure);
                    assertThat(first).isTrue();
                });
                return stage;
            });
            clock.advance(Duration.ofNanos(400_000));
            lowest = Math.min(lowest, pool.snapshot().limit());
        }
        clock.advance(ofSeconds(1));
        return lowest;
    }

    @ParameterizedTest
    @EnumSource(names = {"FORK_JOIN", "SCHEDULED"})
    void theOtherKindsTakeNoCalls(PoolKind kind) {
        GovernedExecutor pool = start(builder().kind(kind));

        assertThatThrownBy(() -> pool.run(() -> {}))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("platform or virtual");
    }
}
