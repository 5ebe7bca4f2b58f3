package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.SettingOrigins;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;

/** Follows the settings of running pools. */
@AutoConfiguration(after = GovernedExecutorsAutoConfiguration.class)
@Conditional(OnEnabledCondition.class)
public final class LiveSettingsAutoConfiguration {
    LiveSettingsAutoConfiguration() {}

    /** Never lazy: it must see a pool before that is changed. */
    @Bean
    @Lazy(false)
    static SettingOrigins governedExecutorsSettingOrigins(GovernedExecutors executors, Declarations declarations) {
        SettingOrigins origins = new SettingOrigins();
        executors.watch(
                pool -> origins.note(pool.settings(), declarations.pools().get(pool.name()), pool.settings()));
        return origins;
    }
}
