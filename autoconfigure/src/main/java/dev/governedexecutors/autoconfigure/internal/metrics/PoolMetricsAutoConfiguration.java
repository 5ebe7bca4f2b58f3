package dev.governedexecutors.autoconfigure.internal.metrics;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPools;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Binds every pool to the application's meter registries. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class PoolMetricsAutoConfiguration {

    @Bean
    DistributionProbe governedExecutorsDistributionProbe() {
        return new DistributionProbe();
    }

    @Bean
    LateRegistryClose governedExecutorsLateRegistryClose(ConfigurableApplicationContext context) {
        return new LateRegistryClose(context);
    }

    @Bean
    ObservedMetrics governedExecutorsObservedMetrics(ObjectProvider<ObservedPools> observed) {
        return new ObservedMetrics(observed);
    }

    @Bean
    PoolMetrics governedExecutorsMetrics(GovernedExecutors executors, DistributionProbe probe) {
        return new PoolMetrics(executors, probe);
    }
}
