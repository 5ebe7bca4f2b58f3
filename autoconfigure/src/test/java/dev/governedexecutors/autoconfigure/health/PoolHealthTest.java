package dev.governedexecutors.autoconfigure.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import java.time.Duration;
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
    void aDeclaredPoolThatWasShutDownIsDown() {
        runner.run(context -> {
            context.getBean(GovernedExecutors.class).find("mail").orElseThrow().shutdown(Duration.ofSeconds(30));

            var health = context.getBean(PoolHealth.class).health();
            assertThat(health.getStatus()).isEqualTo(Status.DOWN);
            assertThat(health.getDetails()).containsEntry("mail", "terminated");
        });
    }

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
    void itIsAbsentWithoutBoot4sHealthTypes() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.boot.health"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("executorsHealthIndicator"));
    }
}
