package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.EVICTED;
import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static dev.governedexecutors.Refusal.Reason.TENANT_SHARE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

class ViewsTest extends PoolTestBase {
    private final Queue<String> order = new ConcurrentLinkedQueue<>();

    private CompletableFuture<?> note(PoolView view, String name) {
        return view.submit(() -> order.add(name));
    }

    @Test
    void aSlowKeyHoldsUpNoOtherAndNoThreadButItsTasksHoldPlaces() throws Exception {
        GovernedExecutor pool = start(sized(4, 2));
        Hold hold = occupy(pool.withKey("slow"), 1);
        note(pool.withKey("slow"), "slow 2");
        note(pool.withKey("slow"), "slow 3");
        refused(QUEUE_FULL, () -> note(pool.withKey("slow"), "slow 4"));
        assertThat(List.of(
                        pool.snapshot().active(),
                        pool.snapshot().queued(),
                        pool.snapshot().poolSize()))
                .containsExactly(1, 2, 1);
        result(note(pool.withKey("other"), "other"));
        result(note(pool, "plain"));
        hold.release();
        idle(pool);
        assertThat(order).containsExactly("other", "plain", "slow 2", "slow 3");
    }

    @Test
    void aKeysOrderSurvivesFailureCancellationAndTimeout() throws Exception {
        GovernedExecutor pool = start(sized(4, 10).runTimeout(Duration.ofMillis(400)));
        PoolView key = pool.withKey(1L);
        Hold hold = hold();
        CompletableFuture<?> stubborn = key.submit(hold);
        CompletableFuture<?> first = note(key, "cancelled first");
        key.submit(Promises.failing(new Exception()));
        note(key, "a");
        note(key, "cancelled between").cancel(true);
        note(key, "b");
        first.cancel(true);
        assertThat(failureOf(stubborn)).isInstanceOf(TimeoutException.class);
        assertThat(pool.snapshot().queued()).isEqualTo(3);
        hold.release();
        idle(pool);
        assertThat(order).containsExactly("a", "b");
    }

    @Test
    void aKeyedTaskNeverRunsOnItsCaller() {
        GovernedExecutor pool = start(sized(1, 0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        occupy(pool, 1);
        refused(QUEUE_FULL, () -> pool.withKey(1).execute(NOTHING));
    }

    @ParameterizedTest
    @EnumSource
    void underContentionEachKeyRunsOneAtATimeAndInOrder(RejectionPolicy policy) throws Exception {
        GovernedExecutor pool = start(sized(3, 8).rejectionPolicy(policy));
        AtomicIntegerArray busy = new AtomicIntegerArray(6);
        int[] last = new int[6];
        AtomicInteger faults = new AtomicInteger();
        List<Background> producers = IntStream.range(0, 2)
                .mapToObj(producer -> background(() -> {
                    Random random = new Random(producer);
                    for (int i = 1; i <= 10_000; i++) {
                        int key = 3 * producer + random.nextInt(3);
                        int number = i;
                        PoolView view = pool.withKey(key).withPriority(random.nextInt(3));
                        try {
                            CompletableFuture<?> future = view.submit(() -> {
                                faults.addAndGet(busy.getAndIncrement(key) == 0 && last[key] < number ? 0 : 1);
                                last[key] = number;
                                busy.decrementAndGet(key);
                            });
                            if (random.nextInt(10) == 0) {
                                future.cancel(true);
                            }
                        } catch (TaskRefusedException full) {
                            Thread.onSpinWait();
                        }
                    }
                }))
                .toList();
        for (Background producer : producers) {
            result(producer.done());
        }
        assertThat(idle(pool).tasks().succeeded()).isPositive();
        assertThat(faults).hasValue(0);
    }

    @Test
    void aMillionKeysAndTenantsLeaveNothingBehind() throws Exception {
        GovernedExecutor pool = start(sized(2, 50_000).tenantShare(0.5));
        List<WeakReference<Object>> gone = new ArrayList<>();
        long before = heapInUse();
        for (int i = 0; i < 1_000_000; i++) {
            Object key = List.of(i);
            PoolView view = pool.withKey(key).withTenant(i);
            if (i % 10_000 != 0) {
                view.tryExecute(NOTHING);
                continue;
            }
            idle(pool);
            gone.add(new WeakReference<>(key));
            view.submit(() -> key);
            view.submit(Promises.failing(new Exception())).exceptionally(thrown -> null);
            view.submit(NOTHING).cancel(false);
            view.withDeadline(Duration.ZERO).tryExecute(NOTHING);
        }
        idle(pool);
        assertThat(heapInUse() - before).isLessThan(1_000_000);
        assertThat(gone).allMatch(reference -> reference.get() == null);
    }

    @Test
    void theOrderIsKeyThenPriorityThenTenantThenArrival() throws Exception {
        GovernedExecutor pool = start(sized(1, 20));
        Hold hold = occupy(pool, 1);
        note(pool, "plain 1");
        note(pool.withPriority(-1), "low");
        note(pool.withKey("k"), "key 1");
        note(pool.withKey("k").withPriority(9), "key 2");
        note(pool.withKey("k"), "key 3");
        note(pool.withPriority(5).withTenant("a"), "a 1");
        note(pool.withPriority(5).withTenant("a"), "a 2");
        note(pool.withPriority(5).withTenant("b"), "b 1");
        note(pool, "plain 2");
        hold.release();
        idle(pool);
        assertThat(order).containsExactly("a 1", "b 1", "a 2", "plain 1", "key 1", "key 2", "key 3", "plain 2", "low");
    }

    @Test
    void aTaskThatHasASlotIsNotOvertaken() throws Exception {
        for (int i = 0; i < 200; i++) {
            GovernedExecutor pool = start(sized(1, 5).coreSize(1).prestart(true));
            order.clear();
            note(pool, "first");
            note(pool.withPriority(9), "urgent");
            pool.close();
            assertThat(order).containsExactly("first", "urgent");
        }
    }

    @Test
    void discardOldestEvictsFromTheLowestPriorityAndNeverFromAHigherOne() {
        GovernedExecutor pool = start(sized(1, 2).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        occupy(pool, 1);
        CompletableFuture<?> high = note(pool.withPriority(5), "high");
        CompletableFuture<?> low = note(pool.withPriority(1), "low");
        refused(QUEUE_FULL, () -> note(pool, "lowest"));
        note(pool.withPriority(3), "middle");
        lost(EVICTED, low);
        assertThat(high).isNotDone();
    }

    @Test
    void oneTenantCannotFillTheQueueButTasksWithNoTenantCan() {
        GovernedExecutor pool = start(sized(1, 8).tenantShare(0.25).tenantMdcKey("customer"));
        occupy(pool, 1);
        pool.withTenant(42).execute(NOTHING);
        MDC.put("customer", "42");
        pool.execute(NOTHING);
        assertThat(refused(TENANT_SHARE, () -> pool.execute(NOTHING)).getMessage())
                .contains("its share of the queue, 2 places")
                .doesNotContain("42");
        pool.withTenant(7).execute(NOTHING);
        MDC.clear();
        IntStream.range(0, 5).forEach(i -> pool.execute(NOTHING));
        refused(QUEUE_FULL, () -> pool.execute(NOTHING));
    }

    @ParameterizedTest
    @EnumSource
    void aLongLivedTaskGetsASlotAtOnceOrIsRefused(RejectionPolicy policy) {
        GovernedExecutor pool =
                start(sized(2, 5).coreSize(1).growth(Growth.QUEUE_FIRST).rejectionPolicy(policy));
        occupy(pool.longLived(), 2);
        assertThat(refused(QUEUE_FULL, () -> pool.longLived().execute(NOTHING)).getMessage())
                .contains("long-lived");
        assertThat(pool.snapshot().queued()).isZero();
    }

    @Test
    void aKeyWhoseEqualsThrowsCostsThePoolNothing() throws Exception {
        record Broken() {
            @Override
            public boolean equals(Object other) {
                throw new IllegalStateException();
            }

            @Override
            public int hashCode() {
                return 1;
            }
        }
        GovernedExecutor pool = start(sized(2, 5));
        Hold hold = occupy(pool.withKey(new Broken()), 1);
        CompletableFuture<?> next = note(pool.withKey(new Broken()), "next");
        hold.release();
        result(next);
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(2);
    }
}
