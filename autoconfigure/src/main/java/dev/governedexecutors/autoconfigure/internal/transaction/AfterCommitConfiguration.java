package dev.governedexecutors.autoconfigure.internal.transaction;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.transaction.event.TransactionalEventListener;

/** Has pools decide before a commit, where the application has transactions. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(TransactionalEventListener.class)
public final class AfterCommitConfiguration {
    AfterCommitConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AfterCommitListenerFactory governedExecutorsAfterCommitListenerFactory(
            ConfigurableApplicationContext context) {
        return new AfterCommitListenerFactory(context);
    }
}
