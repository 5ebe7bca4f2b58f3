package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class InjectionTest {
    private static final String ONE = "pools.month-end.max-size=1";
    private static final String OTHER = "pools.audit.max-size=1";

    record Named(
            GovernedExecutor monthEnd,
            Executor audit,
            @Qualifier("month-end") AsyncTaskExecutor byName,
            @Qualifier("monthEnd") ExecutorService byAlias) {}

    record Indirect(ObjectProvider<Executor> audit, Optional<TaskExecutor> monthEnd) {}

    record QualifiedAgainstItsName(@Qualifier("audit") Executor monthEnd) {}

    record Unqualified(
            AsyncTaskExecutor executor,
            List<Executor> all,
            Optional<ExecutorService> service,
            ObjectProvider<GovernedExecutor> governed) {}

    record EveryPool(Map<String, GovernedExecutor> pools) {}

    record AnyPool(GovernedExecutor pool) {}

    static class ByField {
        @Autowired
        Executor audit;
    }

    @Test
    void aQualifierOrTheNameOfAParameterOrFieldChoosesThePool() {
        application(ONE, OTHER)
                .withBean(Named.class)
                .withBean(Indirect.class)
                .withBean(ByField.class)
                .withBean(QualifiedAgainstItsName.class)
                .run(context -> {
                    Named named = context.getBean(Named.class);
                    Indirect indirect = context.getBean(Indirect.class);
                    assertThat(List.of(
                                    named.monthEnd(),
                                    named.byName(),
                                    named.byAlias(),
                                    indirect.monthEnd().orElseThrow()))
                            .containsOnly(pool(context, "month-end"));
                    assertThat(List.of(
                                    named.audit(),
                                    indirect.audit().getObject(),
                                    context.getBean(ByField.class).audit,
                                    context.getBean(QualifiedAgainstItsName.class)
                                            .monthEnd()))
                            .containsOnly(pool(context, "audit"));
                });
    }

    @Test
    void aNamedPoolWinsOverAPrimaryExecutor() {
        application(OTHER)
                .withUserConfiguration(Wiring.OwnPrimaryExecutor.class, ByField.class)
                .run(context -> assertThat(context.getBean(ByField.class).audit).isSameAs(pool(context, "audit")));
    }

    @Test
    void unqualifiedInjectionAndLookUpSeeNoPool() {
        application(ONE, OTHER).withBean(Unqualified.class).run(context -> {
            Executor boots = context.getBean("applicationTaskExecutor", ThreadPoolTaskExecutor.class);
            Unqualified injected = context.getBean(Unqualified.class);
            assertThat(injected.executor()).isSameAs(boots);
            assertThat(injected.all()).containsExactly(boots);
            assertThat(injected.service()).isEmpty();
            assertThat(injected.governed().getIfAvailable()).isNull();
            assertThat(context.getBean(Executor.class)).isSameAs(boots);
            assertThat(context.getBean(AsyncTaskExecutor.class)).isSameAs(boots);
        });
    }

    @Test
    void evenALonePoolMustBeNamed() {
        application(ONE)
                .withBean(AnyPool.class)
                .run(context ->
                        assertThat(context).getFailure().hasRootCauseInstanceOf(NoSuchBeanDefinitionException.class));
    }

    @Test
    void aCollectionOfGovernedExecutorsHoldsEveryPool() {
        application(ONE, OTHER)
                .withBean(EveryPool.class)
                .run(context ->
                        assertThat(context.getBean(EveryPool.class).pools()).containsOnlyKeys("month-end", "audit"));
    }

    static class NoExecutor {}

    static class OwnJdkExecutor {
        @Bean
        ExecutorService own() {
            return Executors.newSingleThreadExecutor();
        }
    }

    static class OwnExecutorOfVagueType {
        @Bean
        Executor own() {
            return new SimpleAsyncTaskExecutor("own-");
        }
    }

    static class OwnScheduler {
        @Bean
        ThreadPoolTaskScheduler own() {
            return new ThreadPoolTaskScheduler();
        }
    }

    static class OwnJdkScheduler {
        @Bean
        ScheduledExecutorService own() {
            return Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("own-"));
        }
    }

    @EnableScheduling
    static class PlainScheduled {
        final CompletableFuture<String> thread = new CompletableFuture<>();

        @Scheduled(initialDelay = 0)
        void once() {
            thread.complete(Thread.currentThread().getName());
        }
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                NoExecutor.class,
                Wiring.OwnTaskExecutor.class,
                Wiring.OwnPrimaryExecutor.class,
                Wiring.OwnExecutorNamedTaskExecutor.class,
                OwnJdkExecutor.class,
                OwnExecutorOfVagueType.class,
                OwnScheduler.class,
                OwnJdkScheduler.class
            })
    void declaringPoolsMovesNeitherPlainAsyncNorPlainScheduled(Class<?> own) {
        for (Class<?> scheduling : List.of(PlainScheduled.class, Object.class)) {
            List<List<String>> threads = new ArrayList<>();
            for (ApplicationContextRunner runner :
                    List.of(application("enabled=false"), application(ONE), application(ONE, OTHER))) {
                runner.withUserConfiguration(own, scheduling, Wiring.PlainAsync.class)
                        .run(context -> threads.add(List.of(
                                Wiring.PlainAsync.threadIn(context).replaceAll("\\d", ""),
                                context.getBeanProvider(PlainScheduled.class).stream()
                                        .map(job -> job.thread.join().replaceAll("\\d", ""))
                                        .findAny()
                                        .orElse("none"))));
            }
            assertThat(threads).hasSize(3).containsOnly(threads.get(0));
        }
    }
}
