package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.autoconfigure.endpoint.PropertiesEndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.core.env.Environment;

/** Says once, if there is a pool to see, what to set so that the endpoint answers. */
final class ExposureHint implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(ExposureHint.class);

    private final GovernedExecutors executors;
    private final Environment environment;
    private final AtomicBoolean given = new AtomicBoolean();

    ExposureHint(GovernedExecutors executors, Environment environment) {
        this.executors = executors;
        this.environment = environment;
    }

    @Override
    public void afterSingletonsInstantiated() {
        executors.watch(
                pool -> {
                    if (given.compareAndSet(false, true)) {
                        log.info(
                                "The executors endpoint is not exposed. To see the pools over HTTP, list 'executors' in"
                                        + " management.endpoints.web.exposure.include, and not in .exclude{}.",
                                accessDenied() ? ", and set management.endpoint.executors.access=read-only" : "");
                    }
                },
                pool -> {});
    }

    private boolean accessDenied() {
        return new PropertiesEndpointAccessResolver(environment)
                        .accessFor(EndpointId.of(ExecutorsEndpoint.ID), Access.UNRESTRICTED)
                == Access.NONE;
    }
}
