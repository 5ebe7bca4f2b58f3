package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.spi.FindingLog;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.ThreadContext;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** What a framework plugs into a pool, when it works and when it misbehaves. */
class HostTest extends PoolTestBase {
    private final Queue<String> events = new ConcurrentLinkedQueue<>();
    private final AtomicReference<String> throwsAt = new AtomicReference<>();

    private Object note(String event) {
        if (event.equals(throwsAt.get())) {
            throw new IllegalStateException(event);
        }
        events.add(event);
        return event;
    }

    private PoolBuilder hosted(UnaryOperator<Runnable> wrapper) {
        return sized(1, 0).host(hostWith(this::note, wrapper));
    }

    /** A host that takes a step at each of "capture", "enter" with what was captured, and "exit". */
    static PoolHost hostWith(Function<String, Object> step, UnaryOperator<Runnable> wrapper) {
        return new PoolHost() {
            @Override
            public UnaryOperator<Runnable> decorator() {
                return wrapper;
            }

            @Override
            public ThreadContext context() {
                return new ThreadContext() {
                    @Override
                    public Object capture() {
                        return step.apply("capture");
                    }

                    @Override
                    public Object enter(Object captured) {
                        return step.apply("enter " + captured);
                    }

                    @Override
                    public void exit(Object entered) {
                        Object unused = step.apply("exit");
                    }
                };
            }
        };
    }

    private PoolBuilder hosted() {
        return hosted(task -> () -> {
            note("decorator");
            task.run();
        });
    }

    @Test
    void theContextSurroundsTheDecorators() throws Exception {
        assertThat(result(start(hosted()).submit(() -> note("body")))).isEqualTo("body");
        assertThat(events).containsExactly("capture", "enter capture", "decorator", "body", "exit");
    }

    @Test
    void withoutPropagationNothingIsCaptured() throws Exception {
        MDC.put("user", "a");
        assertThat(result(start(hosted().propagateContext(false)).submit(() -> MDC.get("user"))))
                .isNull();
        assertThat(events).containsExactly("enter null", "decorator", "exit");
    }

    @Test
    void aTaskRunByItsCallerIsNotDecorated() {
        GovernedExecutor pool = start(hosted().rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        occupy(pool, 1);
        events.clear();
        pool.execute(() -> note("body"));
        assertThat(events).containsExactly("capture", "enter capture", "body", "exit");
    }

    @Test
    void aTaskIsJudgedBeforeItIsDecorated() {
        GovernedExecutor pool = start(hosted().rejectionPolicy(RejectionPolicy.DISCARD));
        occupy(pool, 1);
        refused(QUEUE_FULL, () -> CompletableFuture.runAsync(NOTHING, pool));
    }

    @Test
    void aDecoratorThatSkipsTheTaskFailsItsFuture() {
        assertThat(failureOf(start(hosted(task -> NOTHING)).submit(NOTHING))).hasMessageContaining("without running");
    }

    @Test
    void whateverThrowsAroundATaskItsFutureEndsAndItsSlotIsFree() throws Exception {
        GovernedExecutor pool = start(hosted());
        throwsAt.set("capture");
        assertThatThrownBy(() -> pool.execute(NOTHING)).hasMessage("capture");
        for (String step : new String[] {"enter capture", "decorator"}) {
            throwsAt.set(step);
            assertThat(failureOf(pool.submit(NOTHING))).hasMessage(step);
            FutureTask<?> theirs = new FutureTask<>(NOTHING, null);
            pool.execute(theirs);
            idle(pool);
            assertThat(theirs.isDone()).isTrue();
        }
        throwsAt.set("exit");
        pool.addTimingListener((wait, run) -> note("exit"));
        assertThat(result(pool.submit(() -> "ran"))).isEqualTo("ran");
        assertThat(addsUp(pool).tasks().failed()).isEqualTo(4);
    }

    @Test
    void aRunnableThatIsAFutureCountsAsFailedIfItHoldsAnException() throws Exception {
        GovernedExecutor pool = start(sized(1, 3));
        Callable<String> failing = () -> {
            throw new ArithmeticException();
        };
        FutureTask<String> executed = new FutureTask<>(failing);

        pool.execute(executed);
        pool.execute(new FutureTask<>(() -> "fine"));
        result(pool.submit(new FutureTask<>(failing)));

        PoolSnapshot now = idle(pool);
        assertThat(List.of(now.tasks().failed(), now.tasks().succeeded())).containsExactly(2L, 1L);
        assertThat(now.lastFailure().type()).isEqualTo(ArithmeticException.class.getName());
        assertThat(executed).failsWithin(Duration.ZERO);
        assertThat(logLines()).isEmpty();
    }

    @Test
    void aFailureThatAFrameworkCaughtCountsButIsNotLoggedAgain() throws Exception {
        GovernedExecutor pool = start(builder());
        result(pool.submit(() -> GovernedExecutor.markCurrentTaskFailed(new ArithmeticException())));
        result(pool.submit(NOTHING));
        pool.close();
        assertThat(pool.snapshot().tasks().failed()).isEqualTo(1);
        assertThat(pool.snapshot().lastFailure().type()).endsWith("ArithmeticException");
        assertThat(log).isEmpty();
    }

    @Test
    void aFailureCaughtInATaskThatAWorkerRanAsCallerIsNotTheWorkersOwn() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        result(pool.submit(() -> pool.execute(() -> GovernedExecutor.markCurrentTaskFailed(new Exception()))));
        assertThat(addsUp(pool).tasks().succeeded()).isEqualTo(1);
        assertThat(pool.snapshot().lastFailure()).isNotNull();
    }

    @Test
    void anInlinePoolRunsEachTaskOnItsCallerExceptOneThatWouldNeverReturn() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).host(new PoolHost() {
            @Override
            public boolean runsInline() {
                return true;
            }
        }));
        occupy(pool.longLived(), 1);
        assertThat(pool.withKey(1).submit(Thread::currentThread)).isCompletedWithValue(Thread.currentThread());
        assertThat(pool.tryExecute(() -> note("body"))).isTrue();
        assertThat(events).containsExactly("body");
        assertThat(addsUp(pool).tasks().callerRan()).isEqualTo(2);
        pool.shutdown();
        refused(Refusal.Reason.SHUTDOWN, () -> pool.execute(NOTHING));
    }

    @Test
    void aPoolIsShutDownWhateverItsListenerThrows() {
        AtomicReference<GovernedExecutor> built = new AtomicReference<>();

        assertThatThrownBy(() -> builder()
                        .onBuilt(pool -> {
                            built.set(pool);
                            throw new LinkageError("No registry.");
                        })
                        .build())
                .isInstanceOf(LinkageError.class);

        assertThat(built.get().isShutdown()).isTrue();
    }

    @Test
    void aStackIsDescribedByTheCallerOfThePoolsOwnMethods() {
        List<StackTraceElement> stack = Stream.of(
                        "java.lang.Object",
                        Invocations.class.getName(),
                        PoolView.class.getName(),
                        GovernedExecutor.class.getName(),
                        "com.example.Ledger")
                .map(type -> new StackTraceElement(type, "run", "File.java", 1))
                .toList();

        assertThat(FindingLog.describe(List.of(stack), List.of())).contains("are at com.example.Ledger.run");
    }
}
