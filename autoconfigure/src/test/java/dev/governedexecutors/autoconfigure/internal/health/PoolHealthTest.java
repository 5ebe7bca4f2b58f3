package dev.governedexecutors.autoconfigure.internal.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class PoolHealthTest {
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(GovernedExecutorsAutoConfiguration.class, PoolHealthAutoConfiguration.class))
            .withPropertyValues("executors.pools.mail.max-size=1");

    @Test
    void stoppingAndClosingTheContextAreNotDown() {
        runner.run(context -> {
            PoolHealth health = context.getBean(PoolHealth.class);
            context.stop();
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);
            context.close();
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);
        });
    }

    @Test
    void onlyADeadlockThatThePoolCannotBreakIsDown() {
        runner.withPropertyValues("executors.pools.pair.max-size=2").run(context -> {
            PoolHealth health = context.getBean(PoolHealth.class);
            GovernedExecutor mail = context.getBean("mail", GovernedExecutor.class);
            var broken = mail.submit(() -> mail.submit(() -> 1).join());
            await().until(() -> broken.isDone() && mail.snapshot().diagnosis().has(Diagnosis.Code.STARVATION));
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);

            GovernedExecutor pair = context.getBean("pair", GovernedExecutor.class);
            CompletableFuture<Future<?>> second = new CompletableFuture<>();
            Future<?> first = pair.submit(() -> second.get().get());
            second.complete(pair.submit(() -> first.get()));

            await().until(() -> health.health().getStatus().equals(Status.DOWN));
            assertThat(health.health().getDetails()).containsOnlyKeys("pair");
            first.cancel(true);
        });
    }

    @Test
    void itIsAbsentWithoutBoot4sHealthTypes() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.boot.health"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("executorsHealthIndicator"));
    }
}
