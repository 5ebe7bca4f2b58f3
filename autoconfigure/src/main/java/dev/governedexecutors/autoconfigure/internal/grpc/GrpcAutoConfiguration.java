package dev.governedexecutors.autoconfigure.internal.grpc;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** For a service on Spring gRPC. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(name = "org.springframework.grpc.server.exception.GrpcExceptionHandler")
@ConditionalOnBean(GovernedExecutors.class)
public final class GrpcAutoConfiguration {
    GrpcAutoConfiguration() {}

    @Bean
    GrpcRefusals governedExecutorsGrpcRefusals() {
        return new GrpcRefusals();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider")
    static final class BootsServer {
        @Bean
        GrpcExecutorCheck governedExecutorsGrpcExecutorCheck(ConfigurableListableBeanFactory beans) {
            return new GrpcExecutorCheck(beans);
        }
    }
}
