package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.ExecutorsProperties;
import dev.governedexecutors.autoconfigure.internal.settings.PoolDefaults;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.internal.settings.SettingsInForce;
import dev.governedexecutors.spi.ThreadContext;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Role;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;

/** The registry of pools, and what builds and follows them. */
@Configuration(proxyBeanMethods = false)
public final class PoolsConfiguration {
    PoolsConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolRegistry governedExecutors(Declarations declarations, ConfigurableListableBeanFactory beans) {
        BeanFactory parent = beans.getParentBeanFactory();
        return new PoolRegistry(
                declarations.pools(),
                name -> beans.getBean(PoolNames.FACTORY, PoolFactory.class).builder(name),
                parent == null
                        ? null
                        : parent.getBeanProvider(PoolRegistry.class).getIfAvailable());
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RequestDeadlines governedExecutorsRequestDeadlines(Declarations declarations) {
        return new RequestDeadlines(declarations);
    }

    @Bean(PoolNames.FACTORY)
    @DependsOn("governedExecutorsSettingOrigins")
    static PoolFactory governedExecutorsPoolFactory(
            Declarations declarations,
            PoolRegistry registry,
            ConfigurableListableBeanFactory beans,
            Environment environment,
            ObjectProvider<TaskDecorator> decorators,
            ObjectProvider<ThreadContext> contexts,
            RequestDeadlines deadlines) {
        ThreadContext context = Stream.concat(
                        contexts.orderedStream(),
                        deadlines.inUse() ? Stream.of(RequestDeadlines.HIDDEN) : Stream.empty())
                .reduce(CompositeContext::new)
                .orElse(null);
        return new PoolFactory(
                declarations,
                registry,
                beans,
                decorators,
                new BootsConfiguration(declarations, beans, environment),
                new ParkedThreads(environment),
                context);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanPools governedExecutorsBeanPools(PoolRegistry registry, ConfigurableListableBeanFactory beans) {
        return new BeanPools(registry, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ConnectionBudget governedExecutorsConnectionBudget(
            Declarations declarations, GovernedExecutors executors, ConfigurableListableBeanFactory beans) {
        return new ConnectionBudget(declarations, executors, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolDefaults governedExecutorsPoolDefaults(Declarations declarations) {
        return new PoolDefaults(declarations);
    }

    /** The factory depends on this, since it must see a pool before that is changed. */
    @Bean
    static SettingOrigins governedExecutorsSettingOrigins(GovernedExecutors executors, Declarations declarations) {
        SettingOrigins origins = new SettingOrigins();
        executors.watch(
                pool -> origins.note(pool.settings(), declarations.pools().get(pool.name()), pool.settings()),
                pool -> origins.forget(pool.name()));
        return origins;
    }

    /** For {@code /actuator/configprops}, which asks for it on each request and so shows the settings in force. */
    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    static ExecutorsProperties governedExecutorsProperties(Declarations declarations, GovernedExecutors executors) {
        return SettingsInForce.of(
                declarations,
                executors.pools().stream().map(GovernedExecutor::settings).toList());
    }
}
