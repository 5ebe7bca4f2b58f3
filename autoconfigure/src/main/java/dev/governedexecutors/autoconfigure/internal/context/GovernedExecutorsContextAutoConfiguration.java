package dev.governedexecutors.autoconfigure.internal.context;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.spi.ThreadContext;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.annotation.Order;

/** Lets every pool carry the thread-locals of the libraries that are present. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnBean(GovernedExecutors.class)
public final class GovernedExecutorsContextAutoConfiguration {
    GovernedExecutorsContextAutoConfiguration() {}

    /** First, since the first is asked for the MDC. */
    @Bean
    @Order(0)
    @ConditionalOnClass(name = "io.micrometer.context.ContextRegistry")
    static ThreadContext governedExecutorsContext() {
        return RegistryContext.ofGlobalRegistry();
    }

    /** Only where Log4j 2 is the logging system. Its API alone is in every Boot application. */
    @Bean
    @ConditionalOnClass(name = "org.apache.logging.log4j.core.Logger")
    static ThreadContext governedExecutorsLog4jStackContext() {
        return new Log4jStackContext();
    }

    @Bean
    @Conditional(TransmittableContext.OnAgent.class)
    static ThreadContext governedExecutorsTransmittableContext() {
        return new TransmittableContext();
    }
}
