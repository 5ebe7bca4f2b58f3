package dev.governedexecutors.autoconfigure.actuator;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.settings.Declarations;
import dev.governedexecutors.autoconfigure.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.ungoverned.UngovernedExecutors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.NoneNestedConditions;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;

/** Adds the {@code executors} endpoint where it is exposed, and otherwise a hint on how to expose it. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(GovernedExecutors.class)
public final class ExecutorsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint
    ExecutorsEndpoint executorsEndpoint(
            GovernedExecutors executors, SettingOrigins origins, ObjectProvider<UngovernedExecutors> ungoverned) {
        return new ExecutorsEndpoint(executors, origins, ungoverned);
    }

    @Bean
    @ConditionalOnBean(ExecutorsEndpoint.class)
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    ExecutorsWebExtension executorsWebExtension(
            ExecutorsEndpoint endpoint,
            GovernedExecutors executors,
            SettingOrigins origins,
            Environment environment,
            Declarations declarations) {
        return new ExecutorsWebExtension(endpoint, executors, origins, environment, declarations.endpointIsWritable());
    }

    @Bean
    @ConditionalOnBean(ExecutorsWebExtension.class)
    ChangeFields executorsChangeFields() {
        return new ChangeFields();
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
