package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.governedexecutors.autoconfigure.internal.ungoverned.UngovernedExecutors;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.web.bind.annotation.GetMapping;

@ExtendWith(OutputCaptureExtension.class)
class UngovernedTest {
    private static final List<String> QUEUE = List.of("unbounded-queue");
    private static final List<String> THREADS = List.of("unbounded-threads");

    static Stream<Arguments> executors() {
        SimpleAsyncTaskExecutor limited = new SimpleAsyncTaskExecutor();
        limited.setConcurrencyLimit(3);
        return Stream.of(
                arguments(new ThreadPoolTaskExecutor(), QUEUE),
                arguments(new ThreadPoolTaskScheduler(), QUEUE),
                arguments(new SimpleAsyncTaskExecutor(), THREADS),
                arguments(limited, List.of()),
                arguments(new SimpleAsyncTaskScheduler(), List.of("unbounded-queue", "unbounded-threads")),
                arguments(new ConcurrentTaskExecutor(Executors.newCachedThreadPool()), THREADS),
                arguments(
                        ExecutorServiceMetrics.monitor(
                                new SimpleMeterRegistry(), Executors.newFixedThreadPool(2), "timed"),
                        QUEUE),
                arguments(
                        ExecutorServiceMetrics.monitor(
                                new SimpleMeterRegistry(), (Executor) Executors.newCachedThreadPool(), "timed"),
                        THREADS),
                arguments(
                        ContextExecutorService.wrap(
                                Executors.newCachedThreadPool(),
                                ContextSnapshotFactory.builder().build()),
                        THREADS),
                arguments(Executors.newScheduledThreadPool(2), QUEUE),
                arguments(Executors.newSingleThreadExecutor(), QUEUE),
                arguments(Executors.newSingleThreadScheduledExecutor(), QUEUE),
                arguments(new ForkJoinPool(2), QUEUE),
                arguments(new ProxyFactory(Executors.newCachedThreadPool()).getProxy(), THREADS),
                arguments((Executor) Runnable::run, List.of()));
    }

    @ParameterizedTest
    @MethodSource("executors")
    void anExecutorIsListedAndFlaggedForWhatIsUnbounded(Executor executor, List<String> codes) {
        application().withBean("own", Executor.class, () -> executor).run(context -> {
            UngovernedExecutors ungoverned = context.getBean(UngovernedExecutors.class);
            assertThat(ungoverned.findings().get("own").keySet()).containsExactlyElementsOf(codes);
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadForEachTaskIsUnbounded() throws ReflectiveOperationException {
        Object executor =
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        assertThat(UngovernedExecutors.findingsOf(executor)).containsOnlyKeys(THREADS);
    }

    private static Map<String, Map<String, Object>> listed(ApplicationContext context) {
        return context.getBean(UngovernedExecutors.class).report();
    }

    @Test
    void aBoundedExecutorShowsItsFiguresAndPassesAndPoolsAreLeftOut() {
        ThreadPoolTaskExecutor own = new ThreadPoolTaskExecutor();
        own.setMaxPoolSize(4);
        own.setQueueCapacity(7);
        own.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        application("ungoverned=fail", "pools.mail.max-size=1")
                .withBean("own", ThreadPoolTaskExecutor.class, () -> own)
                .run(context -> {
                    assertThat(listed(context)).containsOnlyKeys("own");
                    assertThat(listed(context).get("own"))
                            .containsEntry("type", "ThreadPoolTaskExecutor")
                            .containsEntry("size", Map.of("current", 0, "core", 1, "max", 4, "largest", 0))
                            .containsEntry("bound", Map.of("queueCapacity", 7))
                            .containsEntry("policy", "caller-runs")
                            .containsEntry("findings", List.of());
                });
    }

    @Test
    void ignoreIsSilentFailStopsStartUpAndTheDefaultWarns(CapturedOutput output) {
        String finding = "finds unbounded-threads in the bean 'own'";
        application("ungoverned=ignore")
                .withUserConfiguration(Wiring.OwnTaskExecutor.class)
                .run(context -> assertThat(listed(context)).containsKey("own"));
        assertThat(output).doesNotContain(finding);
        application().withUserConfiguration(Wiring.OwnTaskExecutor.class).run(context -> {
            assertThat(context).hasNotFailed();
            assertThat(output).containsOnlyOnce(finding);
        });
        application("ungoverned=fail")
                .withUserConfiguration(Wiring.OwnTaskExecutor.class)
                .run(context -> assertThat(report(context)).contains(finding, "concurrency limit"));
    }

    static class LazyExecutor {
        @Bean
        @Lazy
        Executor sleeper() {
            return Executors.newFixedThreadPool(1);
        }
    }

    @Test
    void aLazyBeanIsNotCreatedButJudgedOnceItIs(CapturedOutput output) {
        application("ungoverned=fail").withUserConfiguration(LazyExecutor.class).run(context -> {
            assertThat(listed(context).get("sleeper")).containsEntry("created", false);
            assertThat(context.getBeanFactory().containsSingleton("sleeper")).isFalse();
            context.getBean("sleeper");
            assertThat(output).containsOnlyOnce("finds unbounded-queue in the bean 'sleeper'");
        });
    }

    @Test
    void aLazyExecutorThatSpringStartsAnywayStopsStartUp() {
        application("ungoverned=fail")
                .withBean(
                        "own",
                        ThreadPoolTaskExecutor.class,
                        ThreadPoolTaskExecutor::new,
                        definition -> definition.setLazyInit(true))
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("unbounded-queue in the bean 'own'"));
    }

    @EnableAsync
    @EnableScheduling
    static class Enabled {}

    record Injecting(TaskExecutor executor) {}

    static class Handler {
        @GetMapping("/slow")
        Callable<String> slow() {
            return () -> "done";
        }
    }

    static class Nightly {
        @Scheduled(cron = "0 0 3 1 1 *")
        void run() {}
    }

    @Test
    void bootsIdleDefaultsAreListedButPass() {
        application("ungoverned=fail")
                .withUserConfiguration(Enabled.class)
                .run(context -> assertThat(listed(context))
                        .containsOnlyKeys("applicationTaskExecutor", "taskScheduler")
                        .allSatisfy((name, entry) -> assertThat(entry).containsEntry("findings", List.of())));
    }

    @ParameterizedTest
    @ValueSource(classes = {Wiring.PlainAsync.class, Injecting.class, Handler.class, Nightly.class})
    void bootsDefaultIsFlaggedWithWhatUsesItUntilAPoolTakesOver(Class<?> user) {
        var application = application("ungoverned=fail")
                .withUserConfiguration(user == Nightly.class ? Enabled.class : Object.class, user);
        application.run(context -> assertThat(report(context)).contains("1 fault", "Boot's default", user.getName()));
        application
                .withPropertyValues(
                        "executors.pools.general.max-size=1",
                        "executors.default-pool=general",
                        "executors.pools.timer.kind=scheduled",
                        "executors.default-scheduler=timer")
                .run(context -> assertThat(context).hasNotFailed());
    }

    static class OwnConfigurer implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return Runnable::run;
        }
    }

    @Test
    void bootsDefaultIsIdleWhereAConfigurerSendsPlainAsyncElsewhere() {
        application("ungoverned=fail")
                .withUserConfiguration(Wiring.PlainAsync.class, OwnConfigurer.class)
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void bootsDefaultIsFlaggedUnderLazyInitialisation() {
        application("ungoverned=fail")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withUserConfiguration(Wiring.PlainAsync.class)
                .run(context -> assertThat(report(context)).contains("Boot's default"));
    }
}
