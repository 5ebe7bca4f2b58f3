package dev.governedexecutors.autoconfigure.wiring;

import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.ungoverned.UngovernedExecutors;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Defines a bean for each pool, and checks how the application uses them. */
@Configuration(proxyBeanMethods = false)
public final class WiringConfiguration {
    WiringConfiguration() {}

    @Bean
    static PoolDefinitions governedExecutorsPoolDefinitions(
            Declarations declarations, ConfigurableEnvironment environment) {
        return new PoolDefinitions(declarations, environment);
    }

    @Bean
    static UngovernedExecutors governedExecutorsUngoverned(ConfigurableListableBeanFactory beans) {
        return new UngovernedExecutors(beans, NoDefaultExecutor.class);
    }

    @Bean
    static WiringCheck governedExecutorsWiringCheck(Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new WiringCheck(declarations, beans);
    }

    @Bean
    static UngovernedCheck governedExecutorsUngovernedCheck(
            ConfigurableEnvironment environment, ConfigurableListableBeanFactory beans) {
        return new UngovernedCheck(environment, beans);
    }

    @Bean
    static AfterCommitListeners governedExecutorsAfterCommitListeners(ConfigurableListableBeanFactory beans) {
        return new AfterCommitListeners(beans);
    }
}
