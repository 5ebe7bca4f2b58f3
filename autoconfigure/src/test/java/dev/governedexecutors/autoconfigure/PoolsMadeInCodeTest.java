package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.internal.lifecycle.PoolLifecycle;
import dev.governedexecutors.autoconfigure.internal.metrics.PoolMetricsAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PoolsMadeInCodeTest {

    @EnableAsync(proxyTargetClass = true)
    static class Pools {
        @Bean
        GovernedExecutor imports(GovernedExecutors executors) {
            return executors.builder("imports").maxSize(4).build();
        }

        @Bean
        ExecutorService plain() {
            return made("plain");
        }

        @Bean(destroyMethod = "close")
        @Lazy
        GovernedExecutor late() {
            return made("late");
        }

        @Bean
        ExecutorService proxied() {
            return (ExecutorService) new ProxyFactory(made("proxied")).getProxy();
        }

        @Bean
        Executor adapted() {
            return new TaskExecutorAdapter(made("adapted"));
        }

        private static GovernedExecutor made(String name) {
            return GovernedExecutor.builder(name)
                    .shutdownTimeout(Duration.ofMillis(1))
                    .build();
        }
    }

    static class Caller {
        @Async("imports")
        CompletableFuture<String> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    @Test
    void beanPoolsAreGovernedHoweverTheyAreMadeAndServeAsync() {
        application("ungoverned=fail")
                .withConfiguration(AutoConfigurations.of(PoolMetricsAutoConfiguration.class))
                .withBean(SimpleMeterRegistry.class)
                .withUserConfiguration(Pools.class, Caller.class)
                .run(context -> {
                    GovernedExecutors executors = context.getBean(GovernedExecutors.class);
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    context.getBean("governedExecutorsMetrics", MeterBinder.class)
                            .bindTo(meters);
                    assertThat(executors.pools())
                            .extracting(GovernedExecutor::name)
                            .containsExactly("adapted", "imports", "plain", "proxied");
                    assertThat(context.getBean(Caller.class).thread().join()).isEqualTo("imports-1");

                    GovernedExecutor late = context.getBean("late", GovernedExecutor.class);
                    assertThat(executors.find("late")).containsSame(late);
                    assertThat(meters.find("executor.active").gauges()).hasSize(5);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "late", "proxied"})
    void aTaskThatIgnoresInterruptsDoesNotHoldUpTheContext(String name) {
        application().withUserConfiguration(Pools.class).run(context -> {
            ExecutorService pool = context.getBean(name, ExecutorService.class);
            Semaphore release = new Semaphore(0);
            CountDownLatch started = new CountDownLatch(1);
            pool.execute(() -> {
                started.countDown();
                release.acquireUninterruptibly();
            });
            started.await();
            context.close();
            assertThat(pool.isShutdown()).isTrue();
            assertThat(pool.isTerminated()).isFalse();
            release.release();
        });
    }

    @Test
    void theBuilderGivesTheDefaultsTheDecoratorsAndSpringsRefusal() {
        AtomicInteger decorated = new AtomicInteger();
        application("defaults.queue-capacity=0", "defaults.max-size=3")
                .withBean(TaskDecorator.class, () -> task -> {
                    decorated.incrementAndGet();
                    return task;
                })
                .run(context -> {
                    GovernedExecutor pool = context.getBean(GovernedExecutors.class)
                            .builder("one")
                            .maxSize(1)
                            .build();
                    CountDownLatch release = hold(pool);
                    assertThat(decorated).hasValue(1);
                    assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(TaskRejectedByPoolException.class);
                    release.countDown();
                });
    }

    @Test
    void aNameIsRefusedWhileInUseAndFreeAsSoonAsCloseReturns() {
        application("pools.declared.max-size=1").run(context -> {
            GovernedExecutors executors = context.getBean(GovernedExecutors.class);
            List<String> heard = new CopyOnWriteArrayList<>();
            executors.watch(pool -> heard.add("+" + pool.name()), pool -> heard.add("-" + pool.name()));
            assertThatIllegalArgumentException()
                    .isThrownBy(executors.builder("declared")::build)
                    .withMessageContaining("executors.pools");
            for (int round = 0; round < 50; round++) {
                try (GovernedExecutor pool = executors.builder("job").build()) {
                    pool.execute(() -> {});
                    assertThatIllegalArgumentException()
                            .isThrownBy(executors.builder("job")::build)
                            .withMessageContaining("'job'");
                }
                assertThat(executors.find("job")).isEmpty();
            }
            await().until(() -> String.join("", heard).equals("+declared" + "+job-job".repeat(50)));
            var early = executors.builder("job");
            context.close();
            assertThatIllegalStateException().isThrownBy(early::build);
            assertThatIllegalStateException().isThrownBy(() -> executors.builder("job"));
        });
    }

    @Test
    void aBeanPoolWithADeclaredNameStopsStartUpAndIsShutDown() {
        GovernedExecutor twin = GovernedExecutor.builder("mail").build();
        application("pools.mail.max-size=1")
                .withBean("twin", GovernedExecutor.class, () -> twin)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("already a pool named 'mail'"));
        assertThat(twin.isShutdown()).isTrue();
    }

    @Test
    void theDrainWaitsForAPoolThatADrainingTaskBuilds() {
        application().run(context -> {
            GovernedExecutors executors = context.getBean(GovernedExecutors.class);
            PoolLifecycle lifecycle = context.getBean(PoolLifecycle.class);
            GovernedExecutor first = executors.builder("first").build();
            CompletableFuture<CompletableFuture<Boolean>> handedOn = first.submit(() -> {
                await().until(() -> !lifecycle.isRunning());
                return executors.builder("second").build().submit(() -> {
                    await().until(() -> first.snapshot().active() == 0);
                    return !first.isShutdown();
                });
            });
            context.close();
            assertThat(handedOn.join()).isCompletedWithValue(true);
        });
    }
}
