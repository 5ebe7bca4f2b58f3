package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.task.SimpleAsyncTaskExecutorCustomizer;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;

/** Where the settings come from, and how the pools fit among an application's beans. */
@ExtendWith(OutputCaptureExtension.class)
class WiringTest {
    /** What Boot's own binding gives, for comparison. */
    @ConfigurationProperties("executors.pools.mail")
    record Boots(int maxSize, int queueCapacity) {}

    @EnableConfigurationProperties(Boots.class)
    static class Compared {}

    private static void assertSameAsBoots(App app, int maxSize) {
        PoolSettings mail = app.pool("mail").settings();
        assertThat(new Boots(mail.maxSize(), mail.queueCapacity())).isEqualTo(app.bean(Boots.class));
        assertThat(mail.maxSize()).isEqualTo(maxSize);
    }

    static class ConfigurationServer {
        @Bean
        static BeanFactoryPostProcessor client(ConfigurableEnvironment environment) {
            return beans -> environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "server",
                            Map.of(
                                    "executors.pools.mail.max-size", 9,
                                    "places", 7,
                                    "executors.pools.jobs.kind", "scheduled",
                                    "executors.pools.month-end.max-size", 3,
                                    "executors.default-pool", "month-end")));
        }
    }

    static class User {
        final Executor monthEnd;

        User(Executor monthEnd) {
            this.monthEnd = monthEnd;
        }

        @Async
        CompletableFuture<String> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName() + " " + Tenants.CURRENT.get());
        }
    }

    @Test
    void aSourceThatAFactoryPostProcessorAddsChangesAndDeclaresPools() throws Exception {
        try (App app = App.start(
                App.with(ConfigurationServer.class, Compared.class, User.class),
                "executors.pools.mail.max-size=1",
                "executors.pools.mail.queue-capacity=${places}",
                "executors.pools.jobs.max-size=1")) {
            assertSameAsBoots(app, 9);
            assertThat(app.pool("jobs")).isInstanceOf(TaskScheduler.class);
            assertThat(result(app.bean(User.class).thread())).startsWith("month-end-");
        }
    }

    static class LegacyFiles {
        @Bean
        static PropertySourcesPlaceholderConfigurer files() {
            PropertySourcesPlaceholderConfigurer configurer = new PropertySourcesPlaceholderConfigurer();
            configurer.setLocation(new ByteArrayResource(
                    "threads=5\nexecutors.pools.mail.queue-capacity=11".getBytes(StandardCharsets.UTF_8)));
            return configurer;
        }
    }

    @Test
    void soDoTheFilesOfAPlaceholderConfigurer() {
        try (App app =
                App.start(App.with(LegacyFiles.class, Compared.class), "executors.pools.mail.max-size=${threads}")) {
            assertSameAsBoots(app, 5);
        }
    }

    private static App withVariables(Map<String, Object> variables) {
        StandardEnvironment environment = new StandardEnvironment() {
            @Override
            public Map<String, Object> getSystemEnvironment() {
                return variables;
            }
        };
        return App.start(
                App.with(Tenants.class).environment(environment),
                "spring.config.additional-location=classpath:spellings.yml");
    }

    @Test
    void everyDocumentedSpellingBindsOnThisBoot() {
        try (App app = withVariables(Map.of(
                "EXECUTORS_POOLS_MONTHEND_MAXSIZE", "16",
                "EXECUTORS_POOLS_MONTH_END_KEEP_ALIVE", "2 minutes",
                "EXECUTORS_POOLS_MONTHEND_QUEUE_CAPACITY", "3",
                "EXECUTORS_POOLS_MONTH_END_TASK_DECORATORS_0", "tenants"))) {
            assertThat(app.bean(GovernedExecutors.class).pools())
                    .extracting(GovernedExecutor::name)
                    .containsExactly("audit", "mail", "month_end");
            assertThat(app.pool("monthEnd").settings())
                    .extracting(
                            PoolSettings::maxSize,
                            PoolSettings::keepAlive,
                            PoolSettings::queueCapacity,
                            PoolSettings::rejectionPolicy)
                    .containsExactly(16, Duration.ofMinutes(2), 3, RejectionPolicy.CALLER_RUNS);
            assertThat(Tenants.as(
                            "acme",
                            () -> app.pool("monthEnd")
                                    .submit(Tenants.CURRENT::get)
                                    .join()))
                    .isEqualTo("acme");
        }
    }

    @Test
    void aVariableThatMakesANewPoolIsPointedOut(CapturedOutput output) {
        withVariables(Map.of("EXECUTORS_POOLS_MIAL_MAXSIZE", "16")).close();

        assertThat(output)
                .contains("(environment variable EXECUTORS_POOLS_MIAL_MAXSIZE) is a new pool", "Did you mean mail?");
    }

    record Auditor(@Qualifier("work") Executor work) {}

    record Auditing(Auditor auditor) implements TaskDecorator {
        @Override
        public Runnable decorate(Runnable task) {
            return new Tenants().decorate(task);
        }
    }

    @Test
    void aDecoratorMayNeedABeanThatNeedsAPool() {
        try (App app = Side.POOL.start(Auditing.class, Auditor.class)) {
            assertThat(Tenants.as(
                            "acme",
                            () -> app.pool("work").submit(Tenants.CURRENT::get).join()))
                    .isEqualTo("acme");
        }
    }

    @Test
    void aChildContextSharesItsParentsPoolsAndLeavesThemRunning() throws Exception {
        try (App parent = App.start(
                App.with(),
                "executors.pools.month-end.max-size=1",
                "executors.pools.month-end.queue-capacity=0",
                "executors.pools.own.max-size=1")) {
            App child = new App(App.with(User.class).parent(parent.context()).run("--executors.pools.own.max-size=2"));
            Gate gate = parent.fill("month-end");

            assertThatThrownBy(() -> child.pool("month-end").execute(gate)).isInstanceOf(TaskRejectedException.class);
            assertThat(child.bean(GovernedExecutors.class).pools())
                    .extracting(pool -> pool.settings().maxSize())
                    .containsExactly(1, 2);
            gate.open();
            child.close();
            assertThat(parent.tasks("month-end").succeeded()).isOne();
            assertThat(result(parent.pool("month-end").submit(() -> "ran"))).isEqualTo("ran");
        }
    }

    static class Replacing {
        final Gate gate = new Gate();

        @Bean
        ExecutorParityTest.Jobs temporary() {
            return new ExecutorParityTest.Jobs();
        }

        @Bean
        @DependsOn("temporary")
        CompletableFuture<String> afterwards(DefaultListableBeanFactory beans, GovernedExecutor work) {
            work.execute(gate);
            beans.destroySingleton("temporary");
            gate.open();
            return work.submit(() -> "ran");
        }
    }

    @Test
    void destroyingOneBeanDuringStartUpNeitherWaitsForThePoolsNorStopsThem() {
        try (App app = Side.POOL.start(Replacing.class)) {
            assertThat(app.context().isActive()).isTrue();
            assertThat(app.pool("work").snapshot().tasks().submitted()).isEqualTo(2);
            assertThat(app.pool("work").snapshot().tasks().rejected()).isZero();
        }
    }

    static class Customized {
        final BlockingQueue<String> errors = new LinkedBlockingQueue<>();

        @Bean
        ThreadPoolTaskExecutorCustomizer executor() {
            return executor -> executor.setTaskDecorator(new Tenants());
        }

        @Bean
        ThreadPoolTaskSchedulerCustomizer scheduler() {
            return scheduler -> scheduler.setErrorHandler(failure -> errors.add(failure.getMessage()));
        }

        @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.DAYS)
        void job() {
            throw new IllegalStateException(
                    "failed on " + Thread.currentThread().getName());
        }
    }

    @Test
    void theDefaultPoolsTakeTheCallbacksOfBootsCustomizersAndNameTheKeysThatNoLongerApply(CapturedOutput output)
            throws Exception {
        try (App app = App.start(
                App.with(Customized.class, User.class),
                "spring.task.execution.pool.core-size=50",
                "spring.task.scheduling.thread-name-prefix=old-",
                "executors.default-pool=month-end",
                "executors.default-scheduler=clock",
                "executors.pools.month-end.max-size=1",
                "executors.pools.clock.kind=scheduled")) {
            assertThat(result(Tenants.as("acme", app.bean(User.class)::thread))).isEqualTo("month-end-1 acme");
            assertThat(app.bean(Customized.class).errors.poll(30, TimeUnit.SECONDS))
                    .startsWith("failed on clock-");
            until(() -> app.pool("clock").snapshot().tasks().failed() == 1);
            assertThat(output)
                    .contains("spring.task.execution.pool.core-size", "spring.task.scheduling.thread-name-prefix");
        }
    }

    static class CustomizedForVirtualThreads {
        @Bean
        SimpleAsyncTaskExecutorCustomizer executor() {
            return executor -> executor.setTaskDecorator(new Tenants());
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aServiceOnVirtualThreadsKeepsItsDecoratorAndIsToldOfTheVirtualKind(CapturedOutput output) throws Exception {
        try (App app = App.start(
                App.with(CustomizedForVirtualThreads.class, User.class),
                "spring.threads.virtual.enabled=true",
                "executors.default-pool=month-end",
                "executors.pools.month-end.max-size=1")) {
            assertThat(result(Tenants.as("acme", app.bean(User.class)::thread))).isEqualTo("month-end-1 acme");
            assertThat(output).contains("Set executors.pools.month-end.kind to virtual");
        }
    }

    static class Background {
        @Bean(bootstrap = Bean.Bootstrap.BACKGROUND)
        String builtOn() {
            return Thread.currentThread().getName();
        }
    }

    @Test
    void theDefaultPoolBuildsBeansInTheBackgroundAlsoWhereBootIsForcedToDefineItsExecutor() {
        try (App app = App.start(
                App.with(Background.class, Tenants.class),
                "spring.task.execution.mode=force",
                "executors.default-pool=general",
                "executors.pools.general.max-size=1")) {
            assertThat(app.context().getBean("builtOn")).isEqualTo("general-1");
        }
    }
}
