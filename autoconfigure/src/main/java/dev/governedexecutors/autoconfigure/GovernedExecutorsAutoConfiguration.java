package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.autoconfigure.internal.async.AsyncConfiguration;
import dev.governedexecutors.autoconfigure.internal.governed.GovernedConfiguration;
import dev.governedexecutors.autoconfigure.internal.lifecycle.LifecycleConfiguration;
import dev.governedexecutors.autoconfigure.internal.pools.PoolsConfiguration;
import dev.governedexecutors.autoconfigure.internal.settings.OnEnabledCondition;
import dev.governedexecutors.autoconfigure.internal.transaction.AfterCommitConfiguration;
import dev.governedexecutors.autoconfigure.internal.wiring.WiringConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;

/** Makes a bean of each pool under {@code executors.pools}, and drains them all when the application stops. */
@AutoConfiguration
@Conditional(OnEnabledCondition.class)
@Import({
    WiringConfiguration.class,
    PoolsConfiguration.class,
    LifecycleConfiguration.class,
    AsyncConfiguration.class,
    GovernedConfiguration.class,
    AfterCommitConfiguration.class
})
public final class GovernedExecutorsAutoConfiguration {
    GovernedExecutorsAutoConfiguration() {}
}
