package dev.governedexecutors.autoconfigure.internal.refresh;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.connections.ConnectionBudget;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.PlaceholderSources;
import dev.governedexecutors.autoconfigure.internal.settings.PoolDefaults;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Follows Spring Cloud's refreshes, where it is present. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(EnvironmentChangeEvent.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class PoolRefreshAutoConfiguration {

    /** Never lazy: it must see a pool before that is changed. */
    @Bean
    @Lazy(false)
    PoolRefresh governedExecutorsRefresh(
            Declarations declarations,
            GovernedExecutors executors,
            ConnectionBudget budget,
            SettingOrigins origins,
            PoolDefaults defaults,
            ConfigurableApplicationContext context) {
        PoolRefresh refresh = new PoolRefresh(
                declarations,
                budget,
                origins,
                defaults,
                () -> PlaceholderSources.addTo(context.getEnvironment(), context));
        executors.watch(refresh::follow, refresh::forget);
        return refresh;
    }
}
