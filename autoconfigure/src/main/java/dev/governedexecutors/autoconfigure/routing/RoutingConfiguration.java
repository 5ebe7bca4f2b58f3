package dev.governedexecutors.autoconfigure.routing;

import dev.governedexecutors.autoconfigure.settings.Declarations;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Sends {@code @Async} and {@code @Scheduled} methods to their pools and views. */
@Configuration(proxyBeanMethods = false)
public final class RoutingConfiguration {
    RoutingConfiguration() {}

    @Bean
    static AsyncRouting governedExecutorsAsyncRouting(ConfigurableListableBeanFactory beans) {
        return new AsyncRouting(beans);
    }

    @Bean
    static ScheduledRouting governedExecutorsScheduledRouting(
            Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new ScheduledRouting(declarations, beans);
    }

    @Bean
    static AsyncFailures governedExecutorsAsyncFailures() {
        return new AsyncFailures();
    }
}
