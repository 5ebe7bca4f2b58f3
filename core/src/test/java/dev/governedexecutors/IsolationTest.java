package dev.governedexecutors;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever holds up one task, key or callback holds up nothing else, in that pool or any other. On real time. */
@ParameterizedClass
@EnumSource(PoolKind.class)
class IsolationTest extends PoolTestBase {
    private static final Duration SOON = Duration.ofMillis(200);

    @Parameter
    PoolKind kind;

    @BeforeEach
    void theJvmHasThisKind() {
        assumeTrue(kind != PoolKind.VIRTUAL || Runtime.version().feature() >= 21);
    }

    @Override
    protected PoolBuilder builder() {
        return super.builder().kind(kind);
    }

    /** A read whose interrupt blocks, as it does in {@code Channels.newChannel(url.openStream())}. */
    private final class StuckRead extends AbstractInterruptibleChannel implements Runnable {
        final Hold reading = hold();
        final Hold closing = hold();

        @Override
        public void run() {
            begin();
            reading.run();
            Throwable unused = catchThrowable(() -> end(true));
        }

        @Override
        protected void implCloseChannel() {
            closing.run();
        }

        void release() {
            closing.release();
            reading.release();
        }
    }

    private void otherPoolsGoOn() throws Exception {
        GovernedScheduler other = track(GovernedExecutor.builder("other")
                .runTimeout(Duration.ofMillis(1))
                .buildScheduler());
        CompletableFuture<Throwable> timedOut = other.submit(hold()).handle((value, thrown) -> thrown);
        assertThat(result(timedOut)).isInstanceOf(TimeoutException.class);
        CountDownLatch runs = new CountDownLatch(3);
        other.scheduleAtFixedRate(runs::countDown, 1, 1, MILLISECONDS);
        assertThat(runs.await(30, SECONDS)).isTrue();
    }

    private void itGoesOnToo(GovernedExecutor pool) throws Exception {
        result(background(
                        () -> pool.submit(NOTHING).exceptionally(thrown -> null).join())
                .done());
        addsUp(pool);
        otherPoolsGoOn();
    }

    @ParameterizedTest
    @ValueSource(strings = {"run-timeout", "cancel", "cancel with a stage"})
    void anInterruptThatBlocksDelaysOnlyItsOwnSlot(String how) throws Exception {
        assumeTrue(kind != PoolKind.FORK_JOIN, "only shutdownNow interrupts there");
        GovernedExecutor pool = start(sized(2, 5));
        StuckRead read = new StuckRead();
        CompletableFuture<?> download = pool.submit(read);
        read.reading.awaitEntered(1);
        CompletableFuture<?> seen = how.endsWith("stage") ? download.thenRun(NOTHING) : download;

        background(() -> {
            if (how.equals("run-timeout")) {
                pool.reconfigure(settings -> settings.runTimeout(SOON));
            } else {
                download.cancel(true);
            }
        });

        read.closing.awaitEntered(1);
        until(seen::isDone);
        itGoesOnToo(pool);
        read.release();
        assertThat(idle(pool).lingering()).isZero();
    }

    @Test
    void anInterruptThatBlocksKeepsNoOtherFromBeingSentAtShutdown() throws Exception {
        GovernedExecutor pool = start(sized(2, 5));
        StuckRead read = new StuckRead();
        pool.execute(read);
        read.reading.awaitEntered(1);
        Hold other = occupy(pool, 1);
        CompletableFuture<?> queued = pool.submit(NOTHING);

        result(background(pool::shutdownNow).done());

        read.closing.awaitEntered(1);
        other.awaitInterrupt();
        lost(Refusal.Reason.SHUTDOWN, queued);
        otherPoolsGoOn();
    }

    @Test
    void aKeyWhoseEqualsBlocksDelaysOnlyItsOwnSubmitter() throws Exception {
        Hold comparing = hold();
        record Slow(Hold comparing) {
            @Override
            public boolean equals(Object other) {
                comparing.run();
                return other instanceof Slow;
            }

            @Override
            public int hashCode() {
                return 7;
            }
        }
        GovernedExecutor pool = start(sized(3, 5));
        Hold first = occupy(pool.withKey(new Slow(comparing)), 1);
        AtomicBoolean ran = new AtomicBoolean();

        Background submitter =
                background(() -> pool.withKey(new Slow(comparing)).execute(() -> ran.set(true)));

        comparing.awaitEntered(1);
        result(background(() -> pool.withKey(7).submit(NOTHING).join()).done());
        itGoesOnToo(pool);
        comparing.release();
        result(submitter.done());
        assertThat(pool.snapshot().queued()).isEqualTo(1);
        first.release();
        idle(pool);
        assertThat(ran).isTrue();
    }

    @Test
    void keysWhoseHashesCollideKeepTheirOwnOrdersAndAreComparedOnlyOnSubmitters() throws Exception {
        Set<Thread> comparers = ConcurrentHashMap.newKeySet();
        record Colliding(int id, Set<Thread> comparers) {
            @Override
            public boolean equals(Object other) {
                comparers.add(Thread.currentThread());
                return other instanceof Colliding key && key.id == id;
            }

            @Override
            public int hashCode() {
                return 1;
            }
        }
        GovernedExecutor pool = start(sized(3, 5_000));
        Hold stuckKey = occupy(pool.withKey(new Colliding(-1, comparers)), 1);
        AtomicIntegerArray last = new AtomicIntegerArray(50);
        AtomicInteger inOrder = new AtomicInteger();

        for (int i = 50; i < 5_000; i++) {
            int key = i % 50;
            int number = i / 50;
            pool.withKey(new Colliding(key, comparers))
                    .execute(() -> inOrder.addAndGet(last.compareAndSet(key, number - 1, number) ? 1 : 0));
        }

        until(() -> inOrder.get() == 4_950);
        stuckKey.release();
        assertThat(comparers).containsExactly(Thread.currentThread());
    }

    @Test
    void blockedCallbacksHoldABoundedNumberOfThreadsAndThePoolSaysSo() throws Exception {
        GovernedExecutor pool = start(sized(2, 100));
        // Quick tasks first, so that the predicted wait lets the others in.
        for (int i = 0; i < 100; i++) {
            result(pool.submit(NOTHING));
        }
        occupy(pool, 2);
        Hold fallback = hold();
        List<FutureTask<?>> tasks = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            tasks.add(new FutureTask<>(NOTHING, null) {
                @Override
                protected void done() {
                    fallback.run();
                }
            });
        }

        tasks.forEach(pool.withDeadline(Duration.ofSeconds(1))::execute);

        until(() -> pool.snapshot().diagnosis().findings().stream()
                .anyMatch(finding -> finding.message().contains("All 4 callback threads have been busy")
                        && finding.message().contains("Hold.run")));
        assertThat(fallback.entered()).isEqualTo(4);
        otherPoolsGoOn();
        fallback.release();
        until(() -> tasks.stream().allMatch(Future::isCancelled));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualCallerNeverGivesUpItsCarrierToSubmitOrToBeRefused() throws Exception {
        GovernedExecutor pool = start(sized(1, 1));
        occupy(pool, 1);
        pool.execute(NOTHING);
        pool.tryExecute(NOTHING);
        AtomicBoolean over = new AtomicBoolean();
        Background rival = background(() -> {
            while (!over.get()) {
                pool.snapshot();
            }
        });
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);

        // These take every carrier that comes free, and keep it. A caller that parked or yielded would never go on.
        Future<?> caller = virtual.submit(() -> {
            for (int i = 0; i < 4 * Runtime.getRuntime().availableProcessors(); i++) {
                virtual.execute(() -> {
                    while (!over.get()) {
                        Thread.onSpinWait();
                    }
                });
            }
            for (int i = 0; i < 20_000; i++) {
                pool.withPriority(i % 2).tryExecute(NOTHING);
            }
        });

        try {
            result(caller);
        } finally {
            over.set(true);
            virtual.shutdown();
        }
        result(rival.done());
        assertThat(addsUp(pool).tasks().rejected()).isEqualTo(20_001);
    }
}
