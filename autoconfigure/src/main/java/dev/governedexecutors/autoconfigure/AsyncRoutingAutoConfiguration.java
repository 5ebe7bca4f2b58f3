package dev.governedexecutors.autoconfigure;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Applies {@link Routed} to {@code @Async} methods. */
@AutoConfiguration
@Conditional(OnEnabledCondition.class)
public final class AsyncRoutingAutoConfiguration {

    AsyncRoutingAutoConfiguration() {}

    @Bean
    static AsyncRouting governedExecutorsAsyncRouting(ConfigurableListableBeanFactory beans) {
        return new AsyncRouting(beans);
    }
}
