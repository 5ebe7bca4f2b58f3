package dev.governedexecutors.autoconfigure.internal.wiring;

import dev.governedexecutors.autoconfigure.internal.pools.BeanPools;
import dev.governedexecutors.autoconfigure.internal.scheduling.ScheduledRouting;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.ungoverned.UngovernedExecutors;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;

/** Defines a bean for each pool, and checks how the application uses them. */
@Configuration(proxyBeanMethods = false)
@ImportRuntimeHints(StarterHints.class)
public final class WiringConfiguration {
    WiringConfiguration() {}

    @Bean
    static PoolDefinitions governedExecutorsPoolDefinitions(ConfigurableEnvironment environment) {
        return new PoolDefinitions(environment);
    }

    /** Bean post-processors are the first to need this, so every factory post-processor has added its property sources. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Declarations governedExecutorsDeclarations(PoolDefinitions definitions) {
        return definitions.settle();
    }

    @Bean
    static UngovernedExecutors governedExecutorsUngoverned(ConfigurableListableBeanFactory beans, BeanPools beanPools) {
        return new UngovernedExecutors(beans, beanPools, NoDefaultExecutor.class);
    }

    @Bean
    static WiringCheck governedExecutorsWiringCheck(Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new WiringCheck(declarations, beans);
    }

    @Bean
    static UngovernedCheck governedExecutorsUngovernedCheck(
            Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new UngovernedCheck(declarations.ungoverned(), beans);
    }

    @Bean
    static ScheduledRouting governedExecutorsScheduledRouting(
            Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new ScheduledRouting(declarations, beans);
    }

    @Bean
    static RoutedArgumentHints governedExecutorsRoutedArgumentHints() {
        return new RoutedArgumentHints();
    }
}
