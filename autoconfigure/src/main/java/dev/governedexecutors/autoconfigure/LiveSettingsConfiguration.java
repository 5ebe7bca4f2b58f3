package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.autoconfigure.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.PoolDefaults;
import dev.governedexecutors.autoconfigure.settings.SettingOrigins;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;

/** Follows the settings of running pools. */
@Configuration(proxyBeanMethods = false)
final class LiveSettingsConfiguration {
    LiveSettingsConfiguration() {}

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

    /** Never lazy: it must see a pool before that is changed. */
    @Bean
    @Lazy(false)
    static SettingOrigins governedExecutorsSettingOrigins(GovernedExecutors executors, Declarations declarations) {
        SettingOrigins origins = new SettingOrigins();
        executors.watch(
                pool -> origins.note(pool.settings(), declarations.pools().get(pool.name()), pool.settings()),
                pool -> origins.forget(pool.name()));
        return origins;
    }
}
