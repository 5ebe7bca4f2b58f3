package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.internal.context.GovernedExecutorsContextAutoConfiguration;
import dev.governedexecutors.autoconfigure.observed.Held;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;

class RoutedTest {
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @EnableAsync
    static class JdkProxies {}

    @EnableAsync(proxyTargetClass = true)
    static class ClassProxies {}

    interface Jobs {
        @Async
        @Routed(key = "#key", priority = "#priority", tenant = "#p2")
        CompletableFuture<Void> run(Object key, Object priority, Object tenant, Runnable body);

        @Async
        @Routed(key = "'one'")
        void fire(Runnable body);

        @Async
        CompletableFuture<Void> plain(Runnable body);
    }

    static class RenamedParameters implements Jobs {
        @Override
        public CompletableFuture<Void> run(Object a, Object b, Object c, Runnable body) {
            return plain(body);
        }

        @Override
        public void fire(Runnable body) {
            body.run();
        }

        @Override
        public CompletableFuture<Void> plain(Runnable body) {
            body.run();
            return completedFuture(null);
        }
    }

    record Payment(String account, boolean urgent, String customer) {}

    static class Ledger {
        @Async("payments")
        @Routed(key = "#payment.account", priority = "#payment.urgent ? 5 : 0", tenant = "#payment.customer")
        public CompletableFuture<String> book(Payment payment) {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    private static ApplicationContextRunner routing(Class<?> proxies, String... settings) {
        return application(settings)
                .withPropertyValues("executors.default-pool=jobs")
                .withConfiguration(AutoConfigurations.of(GovernedExecutorsContextAutoConfiguration.class))
                .withUserConfiguration(proxies, RenamedParameters.class);
    }

    private Runnable note(String text) {
        return () -> ran.add(text);
    }

    @ParameterizedTest
    @ValueSource(classes = {JdkProxies.class, ClassProxies.class})
    void prioritiesHoldThroughExecuteSubmitAndAsyncWithContextAndADecorator(Class<?> proxies) {
        AtomicInteger decorated = new AtomicInteger();
        TaskDecorator counting = task -> () -> {
            decorated.incrementAndGet();
            task.run();
        };
        routing(proxies, "pools.jobs.max-size=1")
                .withBean(TaskDecorator.class, () -> counting)
                .run(context -> {
                    Jobs jobs = context.getBean(Jobs.class);
                    GovernedTaskExecutor pool = pool(context, "jobs");
                    assertThat(AopUtils.isJdkDynamicProxy(jobs)).isEqualTo(proxies == JdkProxies.class);
                    Held held = new Held(pool, 1);
                    MDC.put("user", "ann");
                    try (held) {
                        jobs.run(null, null, null, note("none"));
                        pool.withPriority(2).execute(note("execute"));
                        jobs.run(null, 3L, null, () -> ran.add("async " + MDC.get("user")));
                        jobs.plain(note("plain"));
                        pool.withPriority(4).submit(note("submit"));
                    } finally {
                        MDC.remove("user");
                    }
                    assertThat(ran).containsExactly("submit", "async ann", "execute", "none", "plain");
                    assertThat(decorated).hasValue(6);
                });
    }

    @Test
    void aKeyHoldsUpOnlyItsOwnCallsAndNotThoseNestedInThem() {
        routing(JdkProxies.class, "pools.jobs.max-size=3").run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            CompletableFuture<Void> release = new CompletableFuture<>();
            jobs.run("a", 0, null, () -> {
                release.join();
                jobs.plain(note("nested")).join();
            });
            CompletableFuture<Void> second = jobs.run("a", 0, null, note("second"));
            jobs.run("b", 0, null, note("other")).get();
            jobs.run(null, 0, null, note("no key")).get();
            release.complete(null);
            second.get();
            assertThat(ran).containsExactly("other", "no key", "nested", "second");
        });
    }

    @Test
    void tenantsTakeTurnsAndARefusedCallLeavesNoRouteBehind() {
        routing(JdkProxies.class, "pools.jobs.max-size=1", "pools.jobs.queue-capacity=4")
                .run(context -> {
                    Jobs jobs = context.getBean(Jobs.class);
                    Held held = new Held(pool(context, "jobs"), 1);
                    try (held) {
                        jobs.run(null, 0, "loud", note("loud 1"));
                        jobs.run(null, 0, "loud", note("loud 2"));
                        jobs.run(null, 0, "quiet", note("quiet"));
                        CompletableFuture<Void> filler = jobs.plain(note("cancelled"));
                        assertThatThrownBy(() -> jobs.run(null, 9, null, note("refused")))
                                .isInstanceOf(TaskRejectedException.class);
                        filler.cancel(false);
                        jobs.plain(note("plain"));
                    }
                    assertThat(ran).containsExactly("loud 1", "quiet", "plain", "loud 2");
                });
    }

    @Test
    void aCallRunByItsCallerPassesItsRouteToNothingThatItSubmits() {
        routing(
                        JdkProxies.class,
                        "pools.jobs.max-size=1",
                        "pools.jobs.queue-capacity=0",
                        "pools.jobs.rejection-policy=caller-runs",
                        "pools.other.max-size=1")
                .run(context -> {
                    CountDownLatch release = hold(pool(context, "jobs"));
                    GovernedTaskExecutor other = pool(context, "other");
                    Held held = new Held(other, 1);
                    try (held) {
                        other.execute(note("first"));
                        context.getBean(Jobs.class).run(null, 9, null, () -> other.submit(note("second")));
                    }
                    release.countDown();
                    assertThat(ran).containsExactly("first", "second");
                    assertThat(tasks(pool(context, "jobs")).callerRan()).isOne();
                });
    }

    @Test
    void failuresReachTheHandlerOrTheFutureAndAreCounted() {
        AsyncConfigurer handling = new AsyncConfigurer() {
            @Override
            public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
                return (failure, method, arguments) -> ran.add(failure.getMessage());
            }
        };
        routing(JdkProxies.class, "pools.jobs.max-size=1")
                .withBean(AsyncConfigurer.class, () -> handling)
                .run(context -> {
                    Jobs jobs = context.getBean(Jobs.class);
                    Runnable failing = () -> {
                        throw new IllegalStateException("broken");
                    };
                    jobs.fire(failing);
                    assertThatThrownBy(jobs.run("a", 0, null, failing)::get).hasRootCauseMessage("broken");
                    for (Object priority : List.of("high", 1.5, Long.MAX_VALUE)) {
                        assertThatThrownBy(() -> jobs.run(null, priority, null, failing))
                                .hasMessageContainingAll("RenamedParameters.run", "not a whole number");
                    }
                    assertThatThrownBy(() -> jobs.run(new byte[1], 0, null, failing))
                            .hasMessageContaining("an array");
                    assertThat(tasks(pool(context, "jobs")).failed()).isEqualTo(2);
                    assertThat(ran).containsExactly("broken");
                });
    }

    @Test
    void aNamedPoolMayBeOneMadeInCode() {
        routing(ClassProxies.class, "pools.jobs.max-size=1")
                .withBean(
                        "payments",
                        GovernedExecutor.class,
                        () -> GovernedExecutor.builder("payments").build())
                .withUserConfiguration(Ledger.class)
                .run(context -> {
                    CompletableFuture<Void> release = new CompletableFuture<>();
                    GovernedExecutor pool = context.getBean("payments", GovernedExecutor.class);
                    pool.withKey("a").execute(release::join);
                    CompletableFuture<String> booked =
                            context.getBean(Ledger.class).book(new Payment("a", true, "acme"));
                    int queued = pool.snapshot().queued();
                    release.complete(null);
                    assertThat(queued).isOne();
                    assertThat(booked.get()).startsWith("payments-");
                });
    }
}
