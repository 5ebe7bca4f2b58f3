package dev.governedexecutors.autoconfigure.internal.governed;

import dev.governedexecutors.autoconfigure.Governed;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes {@link Governed} work. */
@Configuration(proxyBeanMethods = false)
public final class GovernedConfiguration {
    GovernedConfiguration() {}

    @Bean
    static GovernedProxies governedExecutorsProxies(ConfigurableListableBeanFactory beans) {
        return new GovernedProxies(beans);
    }
}
