package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.governedexecutors.spi.PoolHost;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** Whatever user code does, no slot, count or future is lost, and the shared timer goes on. */
class FaultsTest extends PoolTestBase {
    private static final Duration SOON = Duration.ofMillis(100);

    private final Logger logger = (Logger) LoggerFactory.getLogger(GovernedExecutor.class);

    /** A filter, since Logback itself catches what an appender throws. */
    private void onEveryLogCall(Runnable misdeed) {
        TurboFilter filter = new TurboFilter() {
            @Override
            public FilterReply decide(
                    Marker marker, Logger source, Level level, String format, Object[] arguments, Throwable thrown) {
                misdeed.run();
                return FilterReply.NEUTRAL;
            }
        };
        logger.getLoggerContext().addTurboFilter(filter);
    }

    @AfterEach
    void mendTheLogger() {
        logger.getLoggerContext().resetTurboFilterList();
    }

    private void stillWhole(GovernedExecutor pool) throws InterruptedException {
        idle(pool);
        occupy(pool.longLived(), pool.settings().maxSize()).release();
        idle(pool);
    }

    private void theTimerGoesOn() {
        GovernedExecutor other = start(GovernedExecutor.builder("other").runTimeout(Duration.ofMillis(1)));
        assertThat(failureOf(other.submit(hold()))).isInstanceOf(TimeoutException.class);
    }

    private static int recurse(int depth, Runnable atEachLevel) {
        atEachLevel.run();
        return depth < 0 ? 0 : recurse(depth + 1, atEachLevel) + 1;
    }

    @Test
    void aTaskThatRunsOutOfMemoryOrStack() throws Exception {
        GovernedExecutor pool = start(sized(2, 5));
        assertThat(failureOf(pool.submit(() -> new long[Integer.MAX_VALUE]))).isInstanceOf(OutOfMemoryError.class);
        assertThat(failureOf(pool.submit(() -> recurse(0, NOTHING)))).isInstanceOf(StackOverflowError.class);
        pool.execute(() -> recurse(0, NOTHING));
        stillWhole(pool);
        assertThat(pool.snapshot().tasks().failed()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 100_000})
    void aTaskThatRunsOutOfStackInsideThePool(int capacity) throws Exception {
        GovernedExecutor outer = start(GovernedExecutor.builder("outer"));
        for (int round = 0; round < 3; round++) {
            GovernedExecutor pool = start(sized(2, capacity));
            PoolView view = round == 0 ? pool : round == 1 ? pool.withKey(1) : pool.withPriority(1);
            assertThat(failureOf(outer.submit(() -> recurse(0, () -> view.tryExecute(NOTHING)))))
                    .isInstanceOf(StackOverflowError.class);
            stillWhole(pool);
        }
    }

    @Test
    void aTaskThatResubmitsItselfForEverUnderCallerRuns() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        AtomicReference<Runnable> task = new AtomicReference<>();
        task.set(() -> pool.execute(task.get()));
        pool.execute(task.get());
        stillWhole(pool);
        assertThat(pool.snapshot().lastFailure().type()).endsWith("StackOverflowError");
    }

    @Test
    void anExceptionThatCannotBeDescribed() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        @SuppressWarnings("serial")
        RuntimeException hostile = new RuntimeException() {
            @Override
            public StackTraceElement[] getStackTrace() {
                throw new OutOfMemoryError("while describing");
            }
        };
        CompletableFuture<Boolean> seen =
                pool.submit(Promises.failing(hostile)).handle((value, thrown) -> thrown == hostile);
        assertThat(result(seen)).isTrue();
        stillWhole(pool);
        assertThat(pool.snapshot().tasks().failed()).isEqualTo(1);
    }

    @Test
    void aLoggerThatThrows() throws Exception {
        onEveryLogCall(() -> {
            throw new AssertionError("the logger");
        });
        GovernedExecutor pool = start(sized(1, 1).runTimeout(SOON).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        pool.execute(() -> recurse(0, NOTHING));
        idle(pool);
        Hold hold = hold();
        CompletableFuture<?> late = pool.submit(hold);
        CompletableFuture<?> evicted = pool.submit(NOTHING);
        pool.execute(NOTHING);
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        lost(Refusal.Reason.EVICTED, evicted);
        assertThat(failureOf(late)).isInstanceOf(TimeoutException.class);
        pool.reconfigure(settings -> settings.queueCapacity(2));
        hold.release();
        stillWhole(pool);
        occupy(pool.longLived(), 1);
        assertThat(pool.shutdown(Duration.ZERO)).isFalse();
    }

    @Test
    void aLoggerThatBlocks() throws Exception {
        Hold logging = hold();
        onEveryLogCall(logging);
        GovernedExecutor pool = start(sized(2, 0).runTimeout(SOON));
        Hold hold = hold();
        List<CompletableFuture<?>> late = List.of(pool.submit(hold), pool.submit(hold));
        background(() -> pool.tryExecute(NOTHING));
        late.forEach(future -> assertThat(failureOf(future)).isInstanceOf(TimeoutException.class));
        logging.awaitEntered(2);
        theTimerGoesOn();
        hold.release();
        until(() -> pool.snapshot().active() == 0);
        occupy(pool.longLived(), 2);
    }

    @Test
    void aPoolWritesItsLastCountOfRefusalsBeforeItTerminates() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        Hold running = occupy(pool, 1);
        pool.tryExecute(NOTHING);
        pool.tryExecute(NOTHING);
        pool.shutdown();
        Hold logging = hold();
        onEveryLogCall(logging);

        running.release();
        logging.awaitEntered(1);

        assertThat(pool.isTerminated()).isFalse();
        logging.release();
        assertThat(pool.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"decorator", "enter capture", "exit", "listener"})
    void somethingAroundTheTaskThatBlocks(String where) throws Exception {
        Hold hold = hold();
        UnaryOperator<String> step = name -> {
            if (name.equals(where)) {
                hold.run();
            }
            return name;
        };
        GovernedExecutor pool = start(sized(1, 0).runTimeout(SOON).host(HostTest.hostWith(step::apply, task -> () -> {
            String unused = step.apply("decorator");
            task.run();
        })));
        pool.addTimingListener((wait, run) -> {
            String unused = step.apply("listener");
        });
        assertThat(failureOf(pool.submit(NOTHING))).isInstanceOf(TimeoutException.class);
        theTimerGoesOn();
        hold.release();
        stillWhole(pool);
    }

    @Test
    void aThreadFactoryThatBlocksWhenAScheduleFallsDue() throws Exception {
        Hold factory = hold();
        GovernedScheduler pool = track(sized(2, 5)
                .threadFactory(body -> {
                    if (Thread.currentThread().isDaemon()) {
                        factory.run();
                    }
                    return new Thread(body);
                })
                .buildScheduler());
        occupy(pool, 1);
        var due = pool.schedule(() -> "ran", 50, TimeUnit.MILLISECONDS);
        theTimerGoesOn();
        factory.release();
        assertThat(result(due)).isEqualTo("ran");
    }

    @Test
    void callbacksThatThrowOrSubmitAgainOnEveryKindOfEnding() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).runTimeout(SOON).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Hold hold = hold();
        CompletableFuture<?> late = pool.submit(hold);
        CompletableFuture<?> evicted = pool.submit(NOTHING);
        List<CompletableFuture<Object>> stages = List.of(late, evicted).stream()
                .map(future -> future.handle((value, thrown) -> {
                    pool.execute(NOTHING);
                    throw new AssertionError(pool.snapshot().state());
                }))
                .toList();
        pool.submit(NOTHING).cancel(true);
        stages.forEach(stage -> assertThat(failureOf(stage)).hasMessage("running"));
        hold.release();
        stillWhole(pool);
    }

    @Test
    void aHostWhoseExceptionCannotBeMade() throws Exception {
        GovernedExecutor pool = start(
                sized(1, 1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST).host(new PoolHost() {
                    @Override
                    public RejectedExecutionException exceptionFor(Refusal refusal) {
                        throw new NoClassDefFoundError();
                    }
                }));
        occupy(pool, 1);
        CompletableFuture<?> evicted = pool.submit(NOTHING);
        pool.execute(NOTHING);
        assertThat(evicted).isCompletedExceptionally();
    }

    /** Tries the call in every frame on the way back from a stack overflow, until it has had room many times. */
    @SuppressWarnings("InfiniteRecursion")
    private static int atEveryDepth(Runnable call) {
        int succeeded;
        try {
            succeeded = atEveryDepth(call);
        } catch (StackOverflowError bottom) {
            succeeded = 0;
        }
        try {
            if (succeeded < 50) {
                call.run();
                return succeeded + 1;
            }
        } catch (StackOverflowError expected) {
            return succeeded;
        }
        return succeeded;
    }

    @ParameterizedTest
    @EnumSource(names = {"PLATFORM", "SCHEDULED"})
    void everyMethodSurvivesAStackOverflowAtEveryDepth(PoolKind kind) throws Exception {
        GovernedExecutor pool = start(sized(2, 40).kind(kind).coreSize(2).prestart(true));
        Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
        List<Runnable> calls = List.of(
                () -> futures.add(pool.submit(NOTHING)),
                () -> futures.add(pool.withKey(futures.size() % 3).submit(NOTHING)),
                () -> futures.add(
                        pool.withTenant("a").withPriority(futures.size() % 3).submit(NOTHING)),
                () -> pool.withDeadline(Duration.ofHours(1)).tryExecute(NOTHING),
                () -> futures.add(
                        pool instanceof GovernedScheduler scheduler
                                ? scheduler.schedule(NOTHING, 1, TimeUnit.MILLISECONDS)
                                : pool.submit(NOTHING)),
                () -> pool.submit(NOTHING).cancel(true),
                () -> {
                    if (kind == PoolKind.PLATFORM) {
                        pool.withDeadline(Duration.ofMillis(1)).run(() -> {});
                    }
                },
                () -> futures.add(
                        kind == PoolKind.PLATFORM
                                ? pool.callAsync(() -> CompletableFuture.completedFuture(""))
                                : pool.submit(NOTHING)),
                () -> pool.snapshot(),
                () -> pool.reconfigure(settings -> settings.queueCapacity(40 + futures.size() % 2)),
                () -> {
                    pool.suspend();
                    pool.resume();
                });

        for (boolean stuck : List.of(false, true)) {
            Hold hold = occupy(pool.longLived(), stuck ? 2 : 0);
            for (Runnable call : calls) {
                Runnable tolerant = () -> {
                    try {
                        call.run();
                    } catch (RejectedExecutionException full) {
                        Thread.onSpinWait();
                    }
                };
                // The JVM cannot load or initialise a class again once that has run out of stack.
                IntStream.range(0, 50).forEach(warmUp -> tolerant.run());
                FutureTask<Integer> sweep = new FutureTask<>(() -> atEveryDepth(tolerant));
                new Thread(null, sweep, "sweep", 256 << 10).start();
                assertThat(result(sweep)).isEqualTo(50);
            }
            hold.release();
            stillWhole(pool);
            assertThat(futures).allMatch(future -> catchThrowable(() -> result(future)) == null || future.isDone());
        }
    }

    @Test
    void diagnosisNeedsNoModuleButJavaBase() throws Exception {
        Process process = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--limit-modules=java.base",
                        "-cp",
                        Stream.of(GovernedExecutor.class, LoggerFactory.class, AwaitsAdvice.class)
                                .map(type -> type.getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation())
                                .map(location ->
                                        Path.of(URI.create(location.toString())).toString())
                                .collect(Collectors.joining(File.pathSeparator)),
                        AwaitsAdvice.class.getName())
                .inheritIO()
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(process.waitFor(30, TimeUnit.SECONDS)).isTrue();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Ends once its pool has been diagnosed. */
    static final class AwaitsAdvice {
        private AwaitsAdvice() {}

        public static void main(String[] args) {
            try (GovernedExecutor pool = GovernedExecutor.builder("alone").build()) {
                while (pool.snapshot().diagnosis().advice() == null) {
                    pool.submit(() -> {}).join();
                }
            }
        }
    }
}
