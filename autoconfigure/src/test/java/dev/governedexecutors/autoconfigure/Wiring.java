package dev.governedexecutors.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** What the tests of the beans share. */
final class Wiring {
    private Wiring() {}

    /** An application with Boot's executors and these properties, each under {@code executors.}. */
    static ApplicationContextRunner application(String... properties) {
        ApplicationContextRunner runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        GovernedExecutorsAutoConfiguration.class,
                        TaskExecutionAutoConfiguration.class,
                        TaskSchedulingAutoConfiguration.class));
        for (String property : properties) {
            runner = runner.withPropertyValues("executors." + property);
        }
        return runner;
    }

    static GovernedTaskExecutor pool(ApplicationContext context, String name) {
        return context.getBean(name, GovernedTaskExecutor.class);
    }

    static String threadOf(Executor executor) {
        return CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), executor)
                .join();
    }

    /** The counts, once the pool is idle. */
    static PoolSnapshot.Tasks tasks(GovernedExecutor pool) throws InterruptedException {
        assertThat(pool.awaitIdle(Duration.ofSeconds(30))).isTrue();
        return pool.snapshot().tasks();
    }

    /** Takes a slot until the latch is counted down. */
    static CountDownLatch hold(GovernedExecutor pool) {
        CountDownLatch release = new CountDownLatch(1);
        pool.submit(() -> release.await(60, TimeUnit.SECONDS));
        return release;
    }

    /** The text of the one report that stopped start-up. */
    static String report(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
        assertThat(cause).isInstanceOf(WrongSettingsException.class);
        return cause.getMessage();
    }

    /** A database with the table {@code notes(text)}. */
    static EmbeddedDatabase database() {
        EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .build();
        new JdbcTemplate(database).execute("create table notes(text varchar(40))");
        return database;
    }

    static List<String> rows(DataSource database) {
        return new JdbcTemplate(database).queryForList("select text from notes", String.class);
    }

    /** Tells which thread serves plain {@code @Async}. */
    @EnableAsync(proxyTargetClass = true)
    static class PlainAsync {
        static String threadIn(ApplicationContext context) {
            return context.getBean(PlainAsync.class).thread().join();
        }

        @Async
        CompletableFuture<String> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    static class OwnTaskExecutor {
        @Bean
        SimpleAsyncTaskExecutor own() {
            return new SimpleAsyncTaskExecutor("own-");
        }
    }

    static class OwnPrimaryExecutor {
        @Bean
        @Primary
        SimpleAsyncTaskExecutor own() {
            return new SimpleAsyncTaskExecutor("own-");
        }
    }

    static class OwnExecutorNamedTaskExecutor {
        @Bean
        ExecutorService taskExecutor() {
            return Executors.newSingleThreadExecutor(new CustomizableThreadFactory("own-"));
        }
    }
}
