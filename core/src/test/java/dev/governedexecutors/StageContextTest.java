package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.ThreadContext;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.MDC;

/** Whose context a stage gets. The user stands in three places: the MDC, the host's context, and a decorator's value. */
class StageContextTest extends PoolTestBase {
    private static final ThreadLocal<String> HOSTS = new ThreadLocal<>();
    private static final ThreadLocal<String> DECORATORS = new ThreadLocal<>();

    private static final PoolHost HOST = new PoolHost() {
        @Override
        public ThreadContext context() {
            return new ThreadContext() {
                @Override
                public Object capture() {
                    return HOSTS.get();
                }

                @Override
                public Object enter(Object captured) {
                    String before = HOSTS.get();
                    HOSTS.set((String) captured);
                    return before;
                }

                @Override
                public void exit(Object entered) {
                    HOSTS.set((String) entered);
                }
            };
        }

        @Override
        public UnaryOperator<Runnable> decorator() {
            return task -> {
                String captured = DECORATORS.get();
                return () -> {
                    DECORATORS.set(captured);
                    try {
                        task.run();
                    } finally {
                        DECORATORS.remove();
                    }
                };
            };
        }
    };

    private static void become(String user) {
        MDC.put("user", user);
        HOSTS.set(user);
        DECORATORS.set(user);
    }

    private static String whoAmI() {
        return MDC.get("user") + " " + HOSTS.get() + " " + DECORATORS.get();
    }

    @AfterEach
    void signOut() {
        HOSTS.remove();
        DECORATORS.remove();
    }

    /** Whatever methods this JDK has that take a function and return a stage. */
    static List<Method> stageMethods() {
        return Stream.of(CompletableFuture.class.getMethods())
                .filter(method -> !method.isBridge() && !java.lang.reflect.Modifier.isStatic(method.getModifiers()))
                .filter(method -> CompletionStage.class.isAssignableFrom(method.getReturnType()))
                .filter(method -> !method.getName().equals("completeAsync"))
                .filter(method -> Stream.of(method.getParameterTypes()).anyMatch(StageContextTest::isFunction))
                .toList();
    }

    static Stream<Method> methodsWithAnExecutor() {
        return stageMethods().stream()
                .filter(method -> List.of(method.getParameterTypes()).contains(Executor.class));
    }

    private static boolean isFunction(Class<?> type) {
        return type == Runnable.class || type.getPackageName().equals("java.util.function");
    }

    @Test
    void theSearchFindsAllTheMethodsThatJava17Has() {
        assertThat(stageMethods()).hasSizeGreaterThanOrEqualTo(42);
    }

    @ParameterizedTest
    @MethodSource("stageMethods")
    void aStageRunsAsWhoeverAddedItWhateverTheTiming(Method method) throws Exception {
        GovernedExecutor pool = start(sized(1, 10).host(HOST));
        List<UnaryOperator<CompletableFuture<?>>> derivations = List.of(
                future -> future,
                CompletableFuture::copy,
                future -> future.minimalCompletionStage().toCompletableFuture());
        for (boolean late : List.of(false, true)) {
            for (UnaryOperator<CompletableFuture<?>> derivation : derivations) {
                Hold hold = hold();
                become("alice");
                CompletableFuture<?> future = derivation.apply(pool.submit(() -> {
                    hold.run();
                    if (method.getName().startsWith("exceptionally")) {
                        throw new IllegalStateException("expected");
                    }
                }));
                if (late) {
                    hold.release();
                    until(future::isDone);
                }
                become("bob");
                CompletableFuture<String> seen = addStage(method, future, pool);
                hold.release();

                // Decorators apply on a pool's threads, and the common pool's are not.
                boolean common = method.getName().endsWith("Async")
                        && !List.of(method.getParameterTypes()).contains(Executor.class);
                assertThat(result(seen)).isEqualTo(common ? "bob bob null" : "bob bob bob");
                assertThat(whoAmI()).isEqualTo("bob bob bob");
                idle(pool);
            }
        }
    }

    private static CompletableFuture<String> addStage(Method method, CompletableFuture<?> future, Executor pool)
            throws ReflectiveOperationException {
        CompletableFuture<String> seen = new CompletableFuture<>();
        List<Object> arguments = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            if (isFunction(type)) {
                arguments.add(Proxy.newProxyInstance(
                        StageContextTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, called, values) -> {
                            seen.complete(whoAmI());
                            return CompletableFuture.completedFuture(null);
                        }));
            } else {
                arguments.add(type == Executor.class ? pool : future);
            }
        }
        method.invoke(future, arguments.toArray());
        return seen;
    }

    @Test
    void aStageBehindAnothersAsyncStageRunsAsItsOwnAdder() throws Exception {
        GovernedExecutor pool = start(sized(1, 10).host(HOST));
        Hold hold = hold();
        become("alice");
        CompletableFuture<String> alices = pool.submit(hold).thenApplyAsync(value -> whoAmI(), pool);
        become("bob");
        CompletableFuture<String> bobs = alices.thenApply(first -> first + ", " + whoAmI());
        hold.release();

        until(bobs::isDone);
        assertThat(result(bobs)).isEqualTo("alice alice alice, bob bob bob");
    }

    @Test
    void aThreadThatRunsAnothersStageHidesAndKeepsItsOwnContext() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).host(HOST));
        occupy(pool, 1);
        CompletableFuture<?> queued = pool.submit(NOTHING);
        CompletableFuture<String> seen = queued.handle((value, thrown) -> MDC.get("user") + " " + HOSTS.get());

        become("bob");
        queued.cancel(false);

        assertThat(result(seen)).isEqualTo("null null");
        assertThat(whoAmI()).isEqualTo("bob bob bob");
    }

    @Test
    void theStageOfALostTaskRunsAsItsAdder() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).host(HOST));
        occupy(pool, 1);
        become("bob");
        CompletableFuture<String> seen =
                pool.withDeadline(Duration.ofMillis(200)).submit(() -> "ran").exceptionally(expired -> whoAmI());

        // A thread that waits in get may run the stage itself, so this one does not.
        until(seen::isDone);
        assertThat(result(seen)).isEqualTo("bob bob bob");
    }

    @ParameterizedTest
    @MethodSource("methodsWithAnExecutor")
    void anAsyncStageOfAnotherFutureGetsOnlyTheCompletersMdc(Method method) throws Exception {
        GovernedExecutor pool = start(sized(1, 10).host(HOST));
        List<CompletableFuture<String>> foreign = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        become("bob");
        CompletableFuture<String> plain = addStage(method, foreign.get(0), pool);
        CompletableFuture<String> bound = addStage(method, foreign.get(1), pool.withCurrentContext());

        become("alice");
        if (method.getName().startsWith("exceptionally")) {
            foreign.forEach(future -> future.completeExceptionally(new IllegalStateException()));
        } else {
            foreign.forEach(future -> future.complete("loaded"));
        }

        assertThat(result(plain)).isEqualTo("alice null null");
        assertThat(result(bound)).isEqualTo("bob bob bob");
    }

    @Test
    void theFirstStepOfAnotherFutureIsItsCallersOwnTask() throws Exception {
        GovernedExecutor pool = start(sized(1, 10).host(HOST));
        become("alice");
        CompletableFuture<String> ran = new CompletableFuture<>();
        CompletableFuture.runAsync(() -> ran.complete(whoAmI()), pool);

        assertThat(List.of(
                        result(ran),
                        result(CompletableFuture.supplyAsync(StageContextTest::whoAmI, pool)),
                        result(new CompletableFuture<String>().completeAsync(StageContextTest::whoAmI, pool))))
                .containsOnly("alice alice alice");
    }

    @Test
    void aStageOfAnotherFutureDoesNotUseUpTheCompletersTenantShare() {
        GovernedExecutor pool = start(sized(1, 4).tenantMdcKey("user").tenantShare(0.25));
        occupy(pool, 1);
        become("alice");
        PoolView alices = pool.withCurrentContext();
        pool.execute(NOTHING);

        assertThat(CompletableFuture.completedFuture(1).thenRunAsync(NOTHING, pool))
                .isNotDone();
        become("bob");
        refused(Refusal.Reason.TENANT_SHARE, () -> alices.execute(NOTHING));
    }

    @Test
    void aViewGivesEveryTaskItsMakersContextAndNeverRunsADecoratedOneOnItsCaller() throws Exception {
        GovernedExecutor pool =
                start(sized(1, 0).rejectionPolicy(RejectionPolicy.CALLER_RUNS).host(HOST));
        become("alice");
        PoolView view = pool.withCurrentContext().withPriority(1);
        become("bob");
        assertThat(result(view.submit(StageContextTest::whoAmI))).isEqualTo("alice alice alice");

        Hold hold = occupy(pool, 1);
        CompletableFuture<String> seen = new CompletableFuture<>();
        background(() -> view.execute(() -> seen.complete(whoAmI()))).parked();
        hold.release();

        assertThat(result(seen)).isEqualTo("alice alice alice");
    }

    @Test
    void everyRunOfAPeriodicTaskHasWhatItsDecoratorsReadWhenItWasScheduled() throws Exception {
        GovernedScheduler scheduler = track(builder().host(HOST).buildScheduler());
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        become("alice");
        scheduler.scheduleWithFixedDelay(() -> seen.add(whoAmI()), 0, 1, TimeUnit.MILLISECONDS);

        until(() -> seen.size() >= 3);
        assertThat(List.copyOf(seen)).containsOnly("null null alice");
    }
}
