package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.autoconfigure.routing.RoutingConfiguration;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.PoolNames;
import dev.governedexecutors.autoconfigure.wiring.WiringConfiguration;
import dev.governedexecutors.spi.ThreadContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.TaskDecorator;

/** Makes a bean of each pool under {@code executors.pools}, and drains them all when the application stops. */
@AutoConfiguration
@Conditional(OnEnabledCondition.class)
@Import({LiveSettingsConfiguration.class, RoutingConfiguration.class, WiringConfiguration.class})
public final class GovernedExecutorsAutoConfiguration {

    GovernedExecutorsAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static GovernedExecutors governedExecutors(Declarations declarations, ConfigurableListableBeanFactory beans) {
        return new GovernedExecutors(
                declarations.pools().keySet(),
                name -> beans.getBean(PoolNames.FACTORY, PoolFactory.class).builder(name));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Declarations governedExecutorsDeclarations(ConfigurableEnvironment environment) {
        return Declarations.bind(environment);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RequestDeadlines governedExecutorsRequestDeadlines(Declarations declarations) {
        return new RequestDeadlines(declarations);
    }

    @Bean(PoolNames.FACTORY)
    static PoolFactory governedExecutorsPoolFactory(
            Declarations declarations,
            GovernedExecutors executors,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<TaskDecorator> decorators,
            ObjectProvider<ThreadContext> context) {
        return new PoolFactory(declarations, executors, beans, decorators, context);
    }

    @Bean
    static PoolLifecycle governedExecutorsLifecycle(
            GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        return new PoolLifecycle(executors, beans);
    }

    @Bean
    static SchedulePause governedExecutorsSchedulePause(GovernedExecutors executors) {
        return new SchedulePause(executors);
    }

    @Bean
    static BeanPools governedExecutorsBeanPools(GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        return new BeanPools(executors, beans);
    }
}
