package dev.governedexecutors.autoconfigure.context;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.spi.ThreadContext;
import io.micrometer.context.ContextRegistry;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** Lets every pool carry the thread-locals in Micrometer's {@link ContextRegistry}. */
@AutoConfiguration(after = GovernedExecutorsAutoConfiguration.class)
@ConditionalOnClass(ContextRegistry.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class GovernedExecutorsContextAutoConfiguration {

    GovernedExecutorsContextAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnMissingBean
    static ThreadContext governedExecutorsContext() {
        return new RegistryContext(ContextRegistry.getInstance());
    }
}
