package dev.governedexecutors.autoconfigure.internal.async;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/** Sends {@code @Async} methods to their pools and views. */
@Configuration(proxyBeanMethods = false)
public final class AsyncConfiguration {
    AsyncConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AsyncInterceptor governedExecutorsAsyncInterceptor(ConfigurableListableBeanFactory beans) {
        return new AsyncInterceptor(beans);
    }

    @Bean
    static AsyncAdviceReplacer governedExecutorsAsyncAdviceReplacer(AsyncInterceptor interceptor) {
        return new AsyncAdviceReplacer(interceptor);
    }
}
