package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class DefaultPoolTest {
    private final ApplicationContextRunner runner = application(
                    "default-pool=general", "pools.general.max-size=1", "pools.audit.max-size=1")
            .withUserConfiguration(Wiring.PlainAsync.class);

    record User(AsyncTaskExecutor executor, Executor general) {}

    record LikeBoot(Map<String, AsyncTaskExecutor> executors, Executor applicationTaskExecutor) {}

    @RestController
    static class Deferring {
        @GetMapping("/thread")
        Callable<String> thread() {
            return () -> Thread.currentThread().getName();
        }
    }

    static class HandlerOnly implements AsyncConfigurer {}

    static class OtherExecutor implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return new SimpleAsyncTaskExecutor();
        }
    }

    record SamePool(Executor general) implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return general;
        }
    }

    @Test
    void itTakesThePlaceOfBootsExecutor() {
        runner.withBean(User.class).run(context -> {
            GovernedTaskExecutor general = pool(context, "general");
            assertThat(Wiring.PlainAsync.threadIn(context)).isEqualTo("general-1");
            assertThat(context.getBeansOfType(AsyncTaskExecutor.class))
                    .containsEntry("applicationTaskExecutor", general);
            assertThat(context.getBean(User.class)).isEqualTo(new User(general, general));
            assertThat(context).doesNotHaveBean(ThreadPoolTaskExecutor.class);
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {Object.class, Wiring.OwnTaskExecutor.class})
    void itIsFoundWhereBootLooksForItsExecutor(Class<?> own) {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        GovernedExecutorsAutoConfiguration.class,
                        TaskExecutionAutoConfiguration.class,
                        WebMvcAutoConfiguration.class))
                .withPropertyValues("executors.default-pool=general", "executors.pools.general.max-size=1")
                .withUserConfiguration(own, LikeBoot.class, Deferring.class)
                .run(context -> {
                    GovernedTaskExecutor general = pool(context, "general");
                    assertThat(context.getBean(LikeBoot.class).executors())
                            .containsEntry("applicationTaskExecutor", general);
                    assertThat(context.getBean(LikeBoot.class).applicationTaskExecutor())
                            .isSameAs(general);
                    assertThat(MockMvcBuilders.webAppContextSetup(context)
                                    .build()
                                    .perform(MockMvcRequestBuilders.get("/thread"))
                                    .andReturn()
                                    .getAsyncResult(30_000))
                            .isEqualTo("general-1");
                });
    }

    @ParameterizedTest
    @ValueSource(classes = {Wiring.OwnTaskExecutor.class, Wiring.OwnPrimaryExecutor.class})
    void besideAnExecutorOfTheApplicationItServesPlainAsyncButNotInjection(Class<?> own) {
        runner.withUserConfiguration(own, User.class).run(context -> {
            assertThat(Wiring.PlainAsync.threadIn(context)).isEqualTo("general-1");
            assertThat(context.getBean(User.class).executor()).isSameAs(context.getBean("own"));
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {HandlerOnly.class, SamePool.class})
    void anAsyncConfigurerThatChoosesNoOtherExecutorIsWelcome(Class<?> configurer) {
        runner.withBean(configurer)
                .run(context -> assertThat(Wiring.PlainAsync.threadIn(context)).isEqualTo("general-1"));
    }

    @ParameterizedTest
    @ValueSource(classes = {OtherExecutor.class, Wiring.OwnExecutorNamedTaskExecutor.class})
    void whatWouldOverrideItStopsStartUpAndIsNamed(Class<?> culprit) {
        runner.withUserConfiguration(culprit)
                .run(context -> assertThat(report(context)).contains("executors.default-pool", culprit.getName()));
    }

    @Test
    void anExecutorThatWouldWinThroughASilentConfigurerIsNamed() {
        runner.withUserConfiguration(HandlerOnly.class, Wiring.OwnTaskExecutor.class)
                .run(context -> assertThat(report(context)).contains("'own'", HandlerOnly.class.getName()));
    }

    @Test
    void anApplicationTaskExecutorOfTheApplicationIsNeverReplaced() {
        runner.withBean("applicationTaskExecutor", SimpleAsyncTaskExecutor.class, SimpleAsyncTaskExecutor::new)
                .run(context ->
                        assertThat(report(context)).contains("overridden by the bean 'applicationTaskExecutor'"));
    }
}
