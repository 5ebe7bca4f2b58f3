package dev.governedexecutors.autoconfigure.internal.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import brave.Tracing;
import brave.context.slf4j.MDCScopeDecorator;
import brave.propagation.ThreadLocalCurrentTraceContext;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.spi.ThreadContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.observation.NullObservation;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.contextpropagation.ObservationAwareSpanThreadLocalAccessor;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.context.ApplicationContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;

/** Real pool beans, with the real accessors of Micrometer Observation, Micrometer Tracing and Spring Security. */
class ContextPropagationTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    GovernedExecutorsAutoConfiguration.class, GovernedExecutorsContextAutoConfiguration.class))
            .withPropertyValues("executors.pools.single.max-size=1");
    private final Tracing brave = Tracing.newBuilder()
            .currentTraceContext(ThreadLocalCurrentTraceContext.newBuilder()
                    .addScopeDecorator(MDCScopeDecorator.get())
                    .build())
            .build();
    private final Tracer tracer =
            new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    private GovernedExecutor pool;

    ContextPropagationTest() {
        observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
    }

    @AfterEach
    void cleanTheTestsThread() {
        MDC.clear();
        SecurityContextHolder.clearContext();
        TENANT.remove();
        brave.close();
        List.of("tenant", "user", Slf4jThreadLocalAccessor.KEY, ObservationAwareSpanThreadLocalAccessor.KEY)
                .forEach(ContextRegistry.getInstance()::removeThreadLocalAccessor);
    }

    @Test
    void aTaskSeesAThreadLocalThatWasRegisteredAfterStartUp() {
        withPool(context -> {
            ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);

            TENANT.set("acme");
            CompletableFuture<String> seen = pool.submit(() -> TENANT.get());

            assertThat(seen.join()).isEqualTo("acme");
        });
    }

    @Test
    void aCallerThatRanAFailingTaskHasJustWhatItHadBefore() {
        withFullCallerRunsPool(context -> {
            SecurityContext session = signIn("alice");
            Observation.createNotStarted("request", observations).observe(() -> {
                MDC.put("request", "17");
                Map<String, String> mdc = MDC.getCopyOfContextMap();
                Observation.Scope scope = observations.getCurrentObservationScope();
                Span span = tracer.currentSpan();

                CompletableFuture<?> failed = pool.submit(() -> {
                    String user = user();
                    leaveEverythingBehind();
                    throw new IllegalStateException(user);
                });

                assertThatThrownBy(failed::join).hasRootCauseMessage("alice");
                assertThat(pool.snapshot().tasks().callerRan()).isOne();
                assertThat(MDC.getCopyOfContextMap()).isEqualTo(mdc);
                assertThat(SecurityContextHolder.getContext()).isSameAs(session);
                assertThat(user()).isEqualTo("alice");
                assertThat(observations.getCurrentObservationScope()).isSameAs(scope);
                assertThat(tracer.currentSpan()).isEqualTo(span);
            });
            assertThat(whatIsOnThisThread()).containsExactly(Map.of("request", "17"), "alice");
        });
    }

    @Test
    void anAnonymousCallerIsNotSignedInByTheTaskThatItRan() {
        withFullCallerRunsPool(context -> {
            pool.execute(this::leaveEverythingBehind);

            assertThat(pool.snapshot().tasks().callerRan()).isOne();
            assertThat(whatIsOnThisThread()).isEmpty();
        });
    }

    @Test
    void theNextTaskSeesNothingThatATaskLeftBehind() {
        withPool(context -> {
            pool.submit(this::leaveEverythingBehind).join();

            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    void theNextTaskSeesNothingThatWasCarriedToTheOneBefore() {
        withPool(context -> {
            signIn("alice");
            Observation.createNotStarted("request", observations)
                    .observe(() -> pool.submit(this::leaveEverythingBehind).join());
            SecurityContextHolder.clearContext();

            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    void theNextTaskSeesNothingThatADependentStageLeftOnTheWorker() {
        withPool(context -> {
            CompletableFuture<?> stage = pool.submit(release::join).thenRun(this::leaveEverythingBehind);
            CompletableFuture<List<Object>> next = pool.submit(this::whatIsOnThisThread);
            release.complete(null);

            // Micrometer hides an observation behind one that stands for none.
            assertThat(next.join()).allMatch(NullObservation.class::isInstance);
            assertThat(stage).isCompleted();
        });
    }

    @Test
    void aQueuedTaskRunsAsWhoeverSubmittedItThoughTheySignOut() {
        withPool(context -> {
            pool.execute(release::join);
            SecurityContext session = signIn("alice");
            CompletableFuture<String> user = pool.submit(ContextPropagationTest::user);

            session.setAuthentication(null);
            release.complete(null);

            assertThat(user.join()).isEqualTo("alice");
        });
    }

    @Test
    void aTaskCannotChangeWhoItsSubmitterIs() {
        withPool(context -> {
            signIn("alice");

            inTask(() -> signIn("mallory"));

            assertThat(user()).isEqualTo("alice");
        });
    }

    @Test
    void aTaskLogsItsSubmittersTraceAndItsOwnObservationsAreChildren() {
        withPool(context -> Observation.createNotStarted("request", observations)
                .observe(() -> {
                    String trace = tracer.currentSpan().context().traceId();
                    String span = tracer.currentSpan().context().spanId();

                    assertThat(inTask(MDC::getCopyOfContextMap)).isEqualTo(Map.of("traceId", trace, "spanId", span));
                    assertThat(inTask(() -> Observation.createNotStarted("child", observations)
                                    .observe(
                                            () -> tracer.currentSpan().context().parentId())))
                            .isEqualTo(span);
                }));
    }

    @Test
    void aSpanOpenedByHandIsCarriedOnceItsAccessorIsRegistered() {
        ContextRegistry.getInstance()
                .registerThreadLocalAccessor(new ObservationAwareSpanThreadLocalAccessor(observations, tracer));
        withPool(context -> {
            Observation.createNotStarted("request", observations).observe(() -> {
                Span manual = tracer.nextSpan().start();
                Tracer.SpanInScope scope = tracer.withSpan(manual);
                try (scope) {
                    assertThat(inTask(() -> List.of(tracer.currentSpan(), MDC.get("spanId"))))
                            .containsExactly(manual, manual.context().spanId());
                }
            });

            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    void theApplicationsOwnMdcAccessorsChangeNothing() {
        ContextRegistry.getInstance()
                .registerThreadLocalAccessor(new Slf4jThreadLocalAccessor())
                .<String>registerThreadLocalAccessor(
                        "user", () -> MDC.get("user"), user -> MDC.put("user", user), () -> MDC.remove("user"));
        withPool(context -> {
            MDC.setContextMap(Map.of("user", "alice", "request", "17"));
            assertThat(inTask(MDC::getCopyOfContextMap)).isEqualTo(Map.of("user", "alice", "request", "17"));

            MDC.clear();
            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    void aTaskWhoseContextCannotBeSetFailsUnrunAndLeavesTheWorkerClean() {
        AtomicBoolean broken = new AtomicBoolean();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public void onScopeOpened(Observation.Context ignored) {
                if (broken.getAndSet(false)) {
                    throw new IllegalStateException("broken handler");
                }
            }

            @Override
            public boolean supportsContext(Observation.Context ignored) {
                return true;
            }
        });
        withPool(context -> {
            AtomicBoolean ran = new AtomicBoolean();
            signIn("alice");
            CompletableFuture<?> failed = Observation.createNotStarted("request", observations)
                    .observe(() -> {
                        broken.set(true);
                        return pool.submit(() -> ran.set(true));
                    });
            SecurityContextHolder.clearContext();

            assertThatThrownBy(failed::join).hasRootCauseMessage("broken handler");
            assertThat(ran).isFalse();
            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void aWorkerTakesNothingFromTheThreadWhoseTaskCreatedIt() {
        withPool(context -> {
            InheritableThreadLocal<String> inheritable = new InheritableThreadLocal<>();
            CompletableFuture<List<Object>> traits = new CompletableFuture<>();
            Thread caller = new Thread(() -> {
                inheritable.set("inherited");
                pool.execute(() -> {
                    Thread worker = Thread.currentThread();
                    traits.complete(List.of(
                            String.valueOf(inheritable.get()),
                            worker.isDaemon(),
                            worker.getPriority(),
                            worker.getContextClassLoader()));
                });
            });
            caller.setDaemon(true);
            caller.setPriority(Thread.MIN_PRIORITY);
            caller.setContextClassLoader(new ClassLoader() {});
            caller.start();

            assertThat(traits.join()).containsExactly("null", false, Thread.NORM_PRIORITY, context.getClassLoader());
        });
    }

    @Test
    void aPoolThatDoesNotPropagateCarriesNothing() {
        withPool(runner.withPropertyValues("executors.pools.single.propagate-context=false"), context -> {
            signIn("alice");
            MDC.put("request", "17");

            assertThat(inTask(this::whatIsOnThisThread)).isEmpty();
        });
    }

    @Test
    void theMdcIsCarriedWithoutContextPropagationOnTheClassPath() {
        withPool(runner.withClassLoader(new FilteredClassLoader(ContextRegistry.class)), context -> {
            MDC.put("request", "17");

            assertThat(context.getBeansOfType(ThreadContext.class)).isEmpty();
            assertThat(inTask(() -> MDC.get("request"))).isEqualTo("17");
        });
    }

    @Test
    void isOffWhenTheStarterIs() {
        runner.withPropertyValues("executors.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(ThreadContext.class));
    }

    @Test
    void isOnForEverySpellingOfTrue() {
        runner.withPropertyValues("executors.enabled=yes")
                .run(context -> assertThat(context).hasSingleBean(ThreadContext.class));
    }

    private void withPool(ContextConsumer<ApplicationContext> test) {
        withPool(runner, test);
    }

    private void withPool(ApplicationContextRunner configured, ContextConsumer<ApplicationContext> test) {
        configured.run(context -> {
            pool = context.getBean("single", GovernedExecutor.class);
            try {
                test.accept(context);
            } finally {
                release.complete(null);
            }
        });
    }

    private void withFullCallerRunsPool(ContextConsumer<ApplicationContext> test) {
        withPool(
                runner.withPropertyValues(
                        "executors.pools.single.queue-capacity=0",
                        "executors.pools.single.rejection-policy=caller-runs"),
                context -> {
                    pool.execute(release::join);
                    test.accept(context);
                });
    }

    private <T> T inTask(Callable<T> task) {
        return pool.submit(task).join();
    }

    @SuppressWarnings("MustBeClosedChecker")
    private void leaveEverythingBehind() {
        MDC.put("request", "left behind");
        signIn("mallory");
        Observation leftOpen = Observation.start("left open", observations);
        leftOpen.openScope();
        leftOpen.openScope();
    }

    private List<Object> whatIsOnThisThread() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        return Stream.<Object>of(
                        mdc == null || mdc.isEmpty() ? null : mdc,
                        user(),
                        observations.getCurrentObservation(),
                        tracer.currentSpan())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Changes the thread's context in place, as much application code does. */
    private static SecurityContext signIn(String user) {
        SecurityContext context = SecurityContextHolder.getContext();
        context.setAuthentication(new TestingAuthenticationToken(user, "secret"));
        return context;
    }

    private static String user() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication == null ? null : authentication.getName();
    }
}
