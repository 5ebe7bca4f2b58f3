package dev.governedexecutors.autoconfigure.internal.pools;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.spi.HostedPool;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.util.ReflectionUtils;

/** Sees through proxies, and through adapters that add neither a queue nor a limit. */
public final class ExecutorUnwrapper {
    /** Micrometer's wrappers, and the field that holds the executor inside. By name, since they are optional. */
    public static final Map<String, String> MICROMETERS = Map.of(
            "io.micrometer.core.instrument.internal.TimedExecutor", "delegate",
            "io.micrometer.core.instrument.internal.TimedExecutorService", "delegate",
            "io.micrometer.context.ContextExecutorService", "executorService");

    /** Spring's adapters that have no method to say what they wrap. */
    private static final Set<String> OPAQUE = Set.of(
            "org.springframework.core.task.support.TaskExecutorAdapter",
            "org.springframework.core.task.support.ExecutorServiceAdapter",
            "org.springframework.security.concurrent.DelegatingSecurityContextExecutor");

    private ExecutorUnwrapper() {}

    /** The innermost executor that can be reached without creating anything. */
    public static Object unwrap(Object executor) {
        Object inner = requireNonNullElse(inside(executor), executor);
        return inner == executor ? executor : unwrap(inner);
    }

    /** The governed pool that runs this bean's tasks, if one is known to. A mock is no pool. */
    public static @Nullable HostedPool poolBehind(Object bean) {
        Object inner = unwrap(bean);
        // A proxy that would have to create or look up its target is not asked even for its name.
        if (AopUtils.isAopProxy(inner)) {
            return null;
        }
        return inner instanceof PoolBean declared
                ? declared.hostedPool()
                : inner instanceof HostedPool pool ? pool : null;
    }

    static boolean isOpaqueAdapter(Object bean) {
        return hierarchyOf(unwrap(bean)).anyMatch(type -> OPAQUE.contains(type.getName()));
    }

    private static @Nullable Object inside(Object executor) {
        if (AopUtils.isAopProxy(executor)) {
            return AopProxyUtils.getSingletonTarget(executor);
        }
        if (executor instanceof ConcurrentTaskExecutor adapter) {
            return adapter.getConcurrentExecutor();
        }
        return hierarchyOf(executor)
                .filter(type -> MICROMETERS.containsKey(type.getName()))
                .map(type -> ReflectionUtils.findField(type, requireNonNull(MICROMETERS.get(type.getName()))))
                .filter(field -> field != null && field.trySetAccessible())
                .findFirst()
                .map(field -> ReflectionUtils.getField(field, executor))
                .orElse(null);
    }

    private static Stream<Class<?>> hierarchyOf(Object object) {
        return Stream.iterate(object.getClass(), Objects::nonNull, Class::getSuperclass);
    }
}
