package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.Growth;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.limiter.Admission;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded random calls of a pool's methods, played once for each allocation that the engine makes in them, with that
 * allocation failing. No lock may stay held, no accepted task may be lost, and the pool must be as good as new afterwards.
 */
class InjectedFailuresTest {

    static IntStream seeds() {
        // In 27, an adaptive pool runs out of memory just as it starts a call.
        return IntStream.concat(IntStream.range(0, Integer.getInteger("failure.seeds", 6)), IntStream.of(27))
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void thePoolSurvivesAFailureOfEachAllocation(int seed) throws Exception {
        IntConsumer story = new InstrumentedEngine().instantiate(Story.class);
        // The first play initialises the classes, which the JVM would not try twice.
        for (int play = 0; play < 2; play++) {
            Probe.reset(Long.MAX_VALUE, 0);
            story.accept(seed);
        }
        long allocations = Probe.allocations();
        assertThat(allocations).isGreaterThan(200);

        for (long first = 1; first <= allocations; first++) {
            // Failures in a row also strike the code that recovers from the first.
            Probe.reset(first, first % 2 == seed % 2 ? 1 : 4);
            try {
                story.accept(seed);
            } catch (Throwable thrown) {
                Probe.injected().forEach(thrown::addSuppressed);
                throw new AssertionError("Seed " + seed + ", after a failure of allocation " + first, thrown);
            }
        }
    }

    /** Loaded beside the instrumented engine. */
    public static final class Story implements IntConsumer {
        private static final int CALLS = 70;

        private final List<Future<?>> accepted = new ArrayList<>();
        private final Map<Admission.Blocked, Future<?>> blocked = new LinkedHashMap<>();
        private final List<Future<?>> periodic = new ArrayList<>();
        private final List<AtomicInteger> runs = new ArrayList<>();
        private ManualWorkers engine;
        private GovernedExecutor pool;

        @Override
        public void accept(int seed) {
            Stream.of(accepted, periodic, runs).forEach(List::clear);
            blocked.clear();
            try {
                engine = new ManualWorkers(settings(seed));
            } catch (OutOfMemoryError noPool) {
                assertThat(Probe.locksHeld()).isZero();
                return;
            }
            pool = engine.pool;
            for (int call = 0; call < CALLS; call++) {
                play(new SplittableRandom(seed * 1_000L + call), call == CALLS - 8 && seed % 3 == 0);
                assertThat(Probe.locksHeld()).isZero();
            }
            Probe.stopFailing();
            check();
        }

        private static PoolBuilder settings(int seed) {
            PoolBuilder builder =
                    GovernedExecutor.builder("injected").maxSize(2).queueCapacity(4);
            return switch (seed % 6) {
                case 0 -> builder.runTimeout(ofMillis(500));
                case 1 -> builder.kind(PoolKind.SCHEDULED).runTimeout(ofMillis(500));
                case 2 ->
                    builder.rejectionPolicy(RejectionPolicy.DISCARD_OLDEST).deadline(ofSeconds(2));
                case 3 ->
                    builder.rejectionPolicy(RejectionPolicy.CALLER_RUNS)
                            .maxWait(ofSeconds(3))
                            .adaptive(true);
                case 4 ->
                    builder.rejectionPolicy(RejectionPolicy.DISCARD)
                            .tenantShare(0.5)
                            .keepAlive(ofMillis(100));
                default -> builder.growth(Growth.QUEUE_FIRST).keepAlive(Duration.ZERO);
            };
        }

        /** A worker's steps must not throw at all. */
        private void play(SplittableRandom random, boolean shutDown) {
            int choice = random.nextInt(20);
            if (choice < 5 && !shutDown) {
                engine.step(random.nextInt(4));
            } else if (choice < 8 && !shutDown) {
                engine.clock.advance(ofMillis(random.nextInt(600)));
            } else {
                try {
                    if (shutDown) {
                        // It waits for its interrupts to be sent.
                        engine.clock.runBackgroundWorkAtOnce();
                        pool.shutdownNow();
                    } else if (choice < 16) {
                        submit(random);
                    } else {
                        operate(random);
                    }
                } catch (OutOfMemoryError | RejectedExecutionException told) {
                    // The caller knows that this call may not have taken effect.
                }
            }
        }

        private void submit(SplittableRandom random) {
            AtomicInteger ran = new AtomicInteger();
            runs.add(ran);
            boolean fails = random.nextInt(5) == 0;
            Callable<Integer> body = () -> ran.incrementAndGet() / (fails ? 0 : 1);
            FutureTask<?> theirs = new FutureTask<>(body);
            PoolView view = random.nextInt(3) == 0 ? pool.withKey(random.nextInt(2)) : pool;
            view = random.nextInt(4) == 0 ? view.withPriority(random.nextInt(3)).withTenant(random.nextInt(2)) : view;
            view = random.nextInt(4) == 0 ? view.withDeadline(ofMillis(900)) : view;
            int way = random.nextInt(pool instanceof GovernedScheduler ? 8 : 7);
            if (way == 0) {
                view.execute(theirs);
                accepted.add(theirs);
            } else if (way == 1 && view.tryExecute(theirs)) {
                accepted.add(theirs);
            } else if (way == 2 || way == 3) {
                CompletableFuture<?> future = view.submit(body);
                accepted.add(future);
                accepted.add(way == 2 ? future : future.thenRun(() -> {}));
            } else if (way == 4) {
                Admission answer = engine.submitOrBlock(theirs, TaskOptions.NONE.withKey(random.nextInt(2)));
                if (answer instanceof Admission.Blocked waiting) {
                    blocked.put(waiting, theirs);
                }
            } else if (way > 4 && !(pool instanceof GovernedScheduler)) {
                accepted.add(view.callAsync(() -> {
                    CompletableFuture<Integer> stage = new CompletableFuture<>();
                    engine.clock.at(engine.clock.now() + 300_000_000, () -> stage.complete(1));
                    return body.call() > 0 && way == 5 ? stage : CompletableFuture.completedFuture(1);
                }));
            } else if (way == 5) {
                periodic.add(((GovernedScheduler) pool).scheduleAtFixedRate(() -> {}, 100, 700, MILLISECONDS));
            } else if (way > 5) {
                accepted.add(((GovernedScheduler) pool).schedule(body, random.nextInt(900), MILLISECONDS));
            }
        }

        private void operate(SplittableRandom random) {
            int index = random.nextInt(3);
            switch (random.nextInt(8)) {
                case 0, 1 -> latest(accepted, index).cancel(true);
                case 2 -> latest(periodic, index).cancel(true);
                case 3 -> pool.reconfigure(settings -> settings.maxSize(1 + index));
                case 4 -> engine.failNextStart(true);
                case 5 -> blocked.keySet().forEach(engine.pool.engine().limiter()::giveUp);
                case 6 -> pool.running(pool.snapshot().limit());
                default -> {
                    engine.pool
                            .engine()
                            .limiter()
                            .stopNow(PoolSnapshot.State.SUSPENDED, slot -> true, ticket -> ticket);
                    pool.resume();
                }
            }
        }

        private static Future<?> latest(List<Future<?>> futures, int back) {
            return futures.size() > back ? futures.get(futures.size() - 1 - back) : new CompletableFuture<>();
        }

        private void check() {
            engine.failNextStart(false);
            pool.resume();
            periodic.forEach(schedule -> schedule.cancel(false));
            runUntil(() -> accepted.stream().allMatch(Future::isDone)
                    && pool.snapshot().queued() == 0);
            blocked.forEach((submitter, task) -> {
                if (engine.pool.engine().limiter().giveUp(submitter) == Admission.Simple.ACCEPTED) {
                    accepted.add(task);
                }
            });
            for (int key = 0; key < 2 && !pool.isShutdown(); key++) {
                runUntil(() -> pool.snapshot().active() == 0);
                CompletableFuture<String> fresh = pool.withKey(key).submit(() -> "ran");
                runUntil(fresh::isDone);
                assertThat(fresh).isCompletedWithValue("ran");
            }
            pool.shutdown();
            runUntil(pool::isTerminated);

            assertThat(accepted).allMatch(Future::isDone);
            assertThat(periodic).allMatch(Future::isDone);
            assertThat(runs).allMatch(ran -> ran.get() <= 1);
            PoolSnapshot end = pool.snapshot();
            PoolSnapshot.Tasks tasks = end.tasks();
            assertThat(end.active() + end.queued() + end.lingering() + end.scheduled() + end.poolSize())
                    .isZero();
            assertThat(tasks.succeeded()
                            + tasks.failed()
                            + tasks.timedOut()
                            + tasks.cancelled()
                            + tasks.callerRan()
                            + tasks.rejected()
                            + tasks.dropped())
                    .isEqualTo(tasks.submitted());
        }

        private void runUntil(BooleanSupplier done) {
            for (int step = 0; !done.getAsBoolean(); step++) {
                if (step == 500) {
                    throw new AssertionError("The pool does not get on: " + pool.snapshot());
                }
                engine.step(step);
                engine.clock.advance(ofMillis(30));
            }
        }
    }
}
