package dev.governedexecutors.autoconfigure.context;

import dev.governedexecutors.PoolHost;
import io.micrometer.context.ContextRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;

/** Lets every pool carry the thread-locals in Micrometer's {@link ContextRegistry}. */
@AutoConfiguration
@ConditionalOnClass(ContextRegistry.class)
@ConditionalOnProperty(name = "executors.enabled", matchIfMissing = true)
public final class GovernedExecutorsContextAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    PoolHost.Context governedExecutorsContext() {
        return new RegistryContext(ContextRegistry.getInstance());
    }
}
