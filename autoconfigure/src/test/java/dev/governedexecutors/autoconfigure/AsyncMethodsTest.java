package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;

@ExtendWith(OutputCaptureExtension.class)
class AsyncMethodsTest {
    private final List<Throwable> handled = new CopyOnWriteArrayList<>();
    private final ApplicationContextRunner runner = application(
                    "pools.jobs.max-size=1", "pools.jobs.queue-capacity=1", "pools.outer.max-size=1")
            .withUserConfiguration(Wiring.PlainAsync.class, Jobs.class);

    static class Jobs {
        @Async("jobs")
        void run(Runnable body) {
            body.run();
        }

        @Async("jobs")
        CompletableFuture<String> call(Callable<String> body) throws Exception {
            return CompletableFuture.completedFuture(body.call());
        }
    }

    private static void fail() {
        throw new IllegalStateException("out of paper");
    }

    private ApplicationContextRunner withHandler() {
        return runner.withBean(AsyncConfigurer.class, () -> new AsyncConfigurer() {
            @Override
            public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
                return (failure, method, arguments) -> handled.add(failure);
            }
        });
    }

    @Test
    void aVoidMethodThatThrowsCountsAsFailedAndReachesTheHandlerOnce(CapturedOutput output) {
        withHandler().run(context -> {
            context.getBean(Jobs.class).run(AsyncMethodsTest::fail);
            context.getBean(Jobs.class).run(() -> {});
            PoolSnapshot.Tasks tasks = tasks(pool(context, "jobs"));
            assertThat(List.of(tasks.failed(), tasks.succeeded())).containsExactly(1L, 1L);
            assertThat(pool(context, "jobs").snapshot().lastFailure().type()).endsWith("IllegalStateException");
            assertThat(handled).hasSize(1);
            assertThat(output).doesNotContain("out of paper");
        });
    }

    static class Joins {
        @Async("jobs")
        public void join() throws Exception {
            CompletableFuture.failedFuture(new ArithmeticException()).get();
        }
    }

    @Test
    void theLastFailureIsTheCauseThatTheHandlerGets() {
        withHandler().withBean(Joins.class).run(context -> {
            context.getBean(Joins.class).join();
            assertThat(tasks(pool(context, "jobs")).failed()).isOne();
            assertThat(handled).singleElement().isInstanceOf(ArithmeticException.class);
            assertThat(pool(context, "jobs").snapshot().lastFailure().type()).endsWith("ArithmeticException");
        });
    }

    @Test
    void withNoHandlerTheFailureIsLoggedOnce(CapturedOutput output) {
        runner.run(context -> {
            context.getBean(Jobs.class).run(AsyncMethodsTest::fail);
            assertThat(tasks(pool(context, "jobs")).failed()).isOne();
            assertThat(output).containsOnlyOnce("out of paper");
        });
    }

    static class SecondProxy implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (!(bean instanceof Jobs)) {
                return bean;
            }
            ProxyFactory outer = new ProxyFactory();
            outer.setTarget(bean);
            outer.setProxyTargetClass(true);
            return outer.getProxy();
        }
    }

    @Test
    void aFailureCountsBehindAnotherPostProcessorsProxy() {
        withHandler().withUserConfiguration(SecondProxy.class).run(context -> {
            context.getBean(Jobs.class).run(AsyncMethodsTest::fail);
            assertThat(tasks(pool(context, "jobs")).failed()).isOne();
            assertThat(handled).hasSize(1);
        });
    }

    @Test
    void aFailureUnderCallerRunsIsNotChargedToTheCallersTask() {
        withHandler()
                .withPropertyValues("executors.pools.jobs.rejection-policy=caller-runs")
                .run(context -> {
                    List<CountDownLatch> held = List.of(hold(pool(context, "jobs")), hold(pool(context, "jobs")));
                    pool(context, "outer")
                            .execute(() -> context.getBean(Jobs.class).run(AsyncMethodsTest::fail));
                    assertThat(tasks(pool(context, "outer")).succeeded()).isOne();
                    assertThat(handled).hasSize(1);
                    held.forEach(CountDownLatch::countDown);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard", "discard-oldest"})
    void theFutureOfADiscardedCallFails(String policy) {
        runner.withPropertyValues("executors.pools.jobs.rejection-policy=" + policy)
                .run(context -> {
                    CountDownLatch release = hold(pool(context, "jobs"));
                    CompletableFuture<String> older =
                            context.getBean(Jobs.class).call(() -> "ran");
                    CompletableFuture<String> newer =
                            context.getBean(Jobs.class).call(() -> "ran");
                    boolean newerLoses = policy.equals("discard");
                    assertThat(newerLoses ? newer : older)
                            .failsWithin(Duration.ofSeconds(30))
                            .withThrowableThat()
                            .withCauseInstanceOf(TaskRejectedByPoolException.class);
                    release.countDown();
                    assertThat((newerLoses ? older : newer).join()).isEqualTo("ran");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "discard"})
    void tenThousandRefusalsAreEachCountedAndFillNoLog(String policy, CapturedOutput output) {
        runner.withPropertyValues("executors.pools.jobs.rejection-policy=" + policy)
                .run(context -> {
                    List<CountDownLatch> held = List.of(hold(pool(context, "jobs")), hold(pool(context, "jobs")));
                    Jobs jobs = context.getBean(Jobs.class);
                    int logged = output.length();
                    int thrown = 0;
                    for (int i = 0; i < 10_000; i++) {
                        try {
                            jobs.run(() -> {});
                        } catch (TaskRejectedException e) {
                            thrown++;
                        }
                    }
                    held.forEach(CountDownLatch::countDown);
                    assertThat(thrown).isEqualTo(policy.equals("abort") ? 10_000 : 0);
                    assertThat(tasks(pool(context, "jobs")).rejected()).isEqualTo(10_000);
                    assertThat(output.toString().substring(logged).lines()).hasSizeBetween(1, 10);
                });
    }
}
