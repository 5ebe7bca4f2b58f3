package dev.governedexecutors.autoconfigure.internal.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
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
    void itIsAbsentWithoutBoot4sHealthTypes() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.boot.health"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("executorsHealthIndicator"));
    }
}
