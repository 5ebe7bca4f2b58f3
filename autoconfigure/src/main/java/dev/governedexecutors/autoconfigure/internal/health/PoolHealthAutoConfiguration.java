package dev.governedexecutors.autoconfigure.internal.health;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Adds the health indicator {@code executors}. Boot 3.5 keeps its health types elsewhere, so there it does nothing. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class PoolHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "executorsHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("executors")
    PoolHealth executorsHealthIndicator(GovernedExecutors executors) {
        return new PoolHealth(executors);
    }
}
