package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPools;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.internal.ungoverned.UngovernedExecutors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.NoneNestedConditions;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Adds the {@code executors} endpoint where it is exposed, and otherwise a hint on how to expose it. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class ExecutorsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint(endpoint = ExecutorsEndpoint.class)
    PoolsEndpoint executorsEndpoint(
            GovernedExecutors executors,
            SettingOrigins origins,
            UngovernedExecutors ungoverned,
            ObjectProvider<ObservedPools> observed,
            Environment environment) {
        return new PoolsEndpoint(executors, origins, ungoverned, observed, ShowValues.of(environment));
    }

    @Bean
    @ConditionalOnBean(ExecutorsEndpoint.class)
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    ExecutorsWebExtension executorsWebExtension(
            PoolsEndpoint endpoint, GovernedExecutors executors, Declarations declarations) {
        return new ExecutorsWebExtension(endpoint, executors, declarations.endpointIsWritable());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnAvailableEndpoint(endpoint = ExecutorsEndpoint.class, exposure = EndpointExposure.WEB)
    static final class Servlet {
        @Bean
        PoolArguments executorsPoolArguments() {
            return new PoolArguments(new ServletPoolInUrl());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnAvailableEndpoint(endpoint = ExecutorsEndpoint.class, exposure = EndpointExposure.WEB)
    static final class WebFlux {
        @Bean
        WebFluxPoolInUrl executorsPoolInUrl(ObjectProvider<PathMappedEndpoints> paths) {
            return new WebFluxPoolInUrl(paths);
        }

        @Bean
        PoolArguments executorsPoolArguments(WebFluxPoolInUrl url) {
            return new PoolArguments(url);
        }
    }

    @Bean
    @ConditionalOnWebApplication
    @Conditional(NotExposedOverHttp.class)
    ExposureHint executorsEndpointExposureHint(GovernedExecutors executors, Environment environment) {
        return new ExposureHint(executors, environment);
    }

    static final class NotExposedOverHttp extends NoneNestedConditions {
        NotExposedOverHttp() {
            super(ConfigurationPhase.REGISTER_BEAN);
        }

        @ConditionalOnAvailableEndpoint(endpoint = ExecutorsEndpoint.class, exposure = EndpointExposure.WEB)
        static final class Exposed {}
    }
}
