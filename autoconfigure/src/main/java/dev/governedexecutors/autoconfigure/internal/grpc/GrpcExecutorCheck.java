package dev.governedexecutors.autoconfigure.internal.grpc;

import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.settings.BeanDescription;
import dev.governedexecutors.spi.HostedPool;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider;
import org.springframework.grpc.server.ServerBuilderCustomizer;

/** Names a pool that the gRPC server gets as its own executor. */
record GrpcExecutorCheck(ConfigurableListableBeanFactory beans) implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(GrpcExecutorCheck.class);
    private static final String HARM =
            "The server submits every step of a call there, and a refused step breaks the call."
                    + " Leave the server its own executor, and put @Governed on the methods that the service calls.";

    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansOfType(GrpcServerExecutorProvider.class).forEach((name, provider) -> {
            HostedPool pool = ExecutorUnwrapper.poolBehind(provider.getExecutor());
            if (pool != null) {
                log.warn(
                        "Pool '{}' is the gRPC server's executor, through {}. {}",
                        pool.name(),
                        BeanDescription.of(name, beans),
                        HARM);
            }
        });
        // A server builder does not say which executor it was given, so this goes by what a customizer injects.
        for (String name : beans.getBeanNamesForType(ServerBuilderCustomizer.class)) {
            Stream.of(beans.getDependenciesForBean(name))
                    .map(beans::getSingleton)
                    .filter(Objects::nonNull)
                    .flatMap(injected -> Stream.ofNullable(ExecutorUnwrapper.poolBehind(injected)))
                    .forEach(pool -> log.warn(
                            "Pool '{}' seems to be the gRPC server's executor, since {} injects it. {}",
                            pool.name(),
                            BeanDescription.of(name, beans),
                            HARM));
        }
    }
}
