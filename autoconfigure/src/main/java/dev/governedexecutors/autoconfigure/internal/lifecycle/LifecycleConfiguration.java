package dev.governedexecutors.autoconfigure.internal.lifecycle;

import dev.governedexecutors.autoconfigure.internal.pools.BeanPools;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/** Drains and ends the pools. */
@Configuration(proxyBeanMethods = false)
public final class LifecycleConfiguration {
    LifecycleConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Drain governedExecutorsDrain(PoolRegistry registry) {
        return new Drain(registry, true);
    }

    @Bean
    static PoolLifecycle governedExecutorsLifecycle(
            PoolRegistry registry, BeanPools beanPools, ConfigurableApplicationContext context, Drain drain) {
        return new PoolLifecycle(registry, beanPools, context, drain);
    }

    @Bean
    static SchedulePause governedExecutorsSchedulePause(PoolRegistry registry) {
        return new SchedulePause(registry);
    }

    @Bean
    static PoolDestroyer governedExecutorsDestroyer(
            PoolRegistry registry, BeanPools beanPools, ConfigurableListableBeanFactory beans, Drain drain) {
        return new PoolDestroyer(registry, beanPools, (DefaultListableBeanFactory) beans, drain);
    }
}
