package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static dev.governedexecutors.autoconfigure.Wiring.threadOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Refusal;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;

@ExtendWith(OutputCaptureExtension.class)
class PoolBeansTest {

    @Test
    void aPoolIsOneBeanUnderItsNameAndInCamelCase() {
        application("pools.month-end.max-size=2").run(context -> {
            assertThat(context.getBean("monthEnd")).isSameAs(context.getBean("month-end"));
            assertThat(context.getBeansOfType(GovernedExecutor.class)).hasSize(1);
            assertThat(threadOf(context.getBean("monthEnd", AsyncTaskExecutor.class)))
                    .isEqualTo("month-end-1");
        });
    }

    @Test
    void sizesAreAsDeclaredWhateverTheProcessorCount(CapturedOutput output) {
        application("pools.wide.core-size=200", "pools.wide.max-size=400").run(context -> {
            assertThat(pool(context, "wide").settings().coreSize()).isEqualTo(200);
            assertThat(pool(context, "wide").settings().maxSize()).isEqualTo(400);
            assertThat(output.getOut().lines().filter(line -> line.contains("Pool 'wide'")))
                    .singleElement()
                    .asString()
                    .contains("max-size 400, core-size 200", "Spring's pool stays at 200");
        });
    }

    @Test
    void settingGrowthSilencesTheNote(CapturedOutput output) {
        application("pools.a.core-size=1", "pools.a.max-size=2", "pools.a.growth=threads-first")
                .run(context -> assertThat(output).contains("Pool 'a' is ready").doesNotContain("Spring's pool"));
    }

    @Test
    void disabledThereAreNoBeansAndNoChecks() {
        application("enabled=false", "pools.a.max-size=-1")
                .run(context -> assertThat(context).doesNotHaveBean("a").doesNotHaveBean(GovernedExecutors.class));
    }

    @Test
    void onlyAFalseValueDisables() {
        application("enabled=yes", "pools.a.max-size=1")
                .run(context -> assertThat(context).hasBean("a"));
        application("enabled=ture").run(context -> assertThat(report(context)).contains("executors.enabled"));
    }

    @Test
    void aRefusalIsATaskRejectedExceptionWithThePoolsFacts() {
        application("pools.a.max-size=1", "pools.a.queue-capacity=0").run(context -> {
            CountDownLatch release = hold(pool(context, "a"));
            assertThatThrownBy(() -> pool(context, "a").execute(() -> {}))
                    .isInstanceOf(TaskRejectedException.class)
                    .hasMessageContaining("Pool 'a'")
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.reason()).isEqualTo(Refusal.Reason.QUEUE_FULL));
            release.countDown();
        });
    }

    @Test
    void cancellingWhatSubmitCompletableGaveFreesThePlace() {
        application("pools.a.max-size=1").run(context -> {
            AsyncTaskExecutor executor = pool(context, "a");
            CountDownLatch release = hold(pool(context, "a"));
            executor.submitCompletable(() -> 1).cancel(false);
            executor.submitCompletable(() -> {}).cancel(false);
            assertThat(pool(context, "a").snapshot().queued()).isZero();
            release.countDown();
            assertThat(tasks(pool(context, "a")).cancelled()).isEqualTo(2);
        });
    }

    @Test
    void lazyInitialisationStillRegistersEveryPool() {
        application("pools.a.max-size=1", "pools.b.max-size=1")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertThat(
                                context.getBean(GovernedExecutors.class).pools())
                        .extracting(GovernedExecutor::name)
                        .containsExactly("a", "b"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProxiedPoolIsStillRegisteredAndStopped(boolean classBased) {
        AtomicReference<GovernedExecutor> registered = new AtomicReference<>();
        application("pools.a.max-size=1")
                .withBean(BeanPostProcessor.class, () -> new BeanPostProcessor() {
                    @Override
                    public Object postProcessAfterInitialization(Object bean, String name) {
                        if (!name.equals("a")) {
                            return bean;
                        }
                        ProxyFactory proxy = new ProxyFactory(bean);
                        proxy.setProxyTargetClass(classBased);
                        return proxy.getProxy();
                    }
                })
                .run(context -> {
                    threadOf(context.getBean("a", Executor.class));
                    registered.set(
                            context.getBean(GovernedExecutors.class).find("a").orElseThrow());
                    assertThat(tasks(registered.get()).succeeded()).isOne();
                });
        assertThat(registered.get().isTerminated()).isTrue();
    }

    @Test
    void aThousandPoolsStartAndStop() {
        application(IntStream.range(0, 1000)
                        .mapToObj(i -> "pools.pool-n" + i + ".max-size=1")
                        .toArray(String[]::new))
                .run(context -> {
                    assertThat(context.getBean(GovernedExecutors.class).pools()).hasSize(1000);
                    assertThat(threadOf(pool(context, "poolN999"))).isEqualTo("pool-n999-1");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"month-end", "monthEnd"})
    void aTakenNameStopsStartUp(String bean) {
        application("pools.month-end.max-size=1")
                .withBean(bean, StringBuilder.class, StringBuilder::new)
                .run(context -> assertThat(report(context))
                        .contains("executors.pools.month-end", "'" + bean + "'", "java.lang.StringBuilder"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"task-executor", "application-task-executor", "task-scheduler", "bootstrap-executor"})
    void aNameThatSpringWouldUseUnaskedStopsStartUp(String name) {
        application("pools." + name + ".max-size=1")
                .run(context -> assertThat(report(context)).contains(name, "a use of its own"));
    }
}
