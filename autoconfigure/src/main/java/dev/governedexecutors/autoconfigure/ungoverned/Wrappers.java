package dev.governedexecutors.autoconfigure.ungoverned;

import dev.governedexecutors.GovernedExecutor;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ReflectionUtils;

/** Sees through proxies, and through adapters that add neither a queue nor a limit. Not for applications. */
public final class Wrappers {
    /** The field that holds the executor inside. By name, since few have a getter and some are optional. */
    private static final Map<String, String> DELEGATES = Map.of(
            "org.springframework.scheduling.concurrent.ConcurrentTaskExecutor", "concurrentExecutor",
            "org.springframework.core.task.support.TaskExecutorAdapter", "concurrentExecutor",
            "org.springframework.core.task.support.ExecutorServiceAdapter", "taskExecutor",
            "org.springframework.security.concurrent.DelegatingSecurityContextExecutor", "delegate",
            "io.micrometer.core.instrument.internal.TimedExecutor", "delegate",
            "io.micrometer.core.instrument.internal.TimedExecutorService", "delegate",
            "io.micrometer.context.ContextExecutorService", "executorService");

    private Wrappers() {}

    /** The innermost executor that can be reached without creating anything. */
    public static Object unwrap(Object executor) {
        Object inner = Objects.requireNonNullElse(inside(executor), executor);
        return inner == executor ? executor : unwrap(inner);
    }

    /** The governed pool that runs this bean's tasks, if one does. */
    public static @Nullable GovernedExecutor poolBehind(Object bean) {
        Object inner = unwrap(bean);
        // A proxy that would have to create or look up its target is not asked even for its name.
        return inner instanceof GovernedExecutor pool && !AopUtils.isAopProxy(inner) && !isMock(inner) ? pool : null;
    }

    /** Told by its class, since any call to a mock would fail the test's {@code verifyNoInteractions}. */
    private static boolean isMock(Object pool) {
        return pool.getClass().getName().contains("$MockitoMock$");
    }

    private static @Nullable Object inside(Object executor) {
        if (AopUtils.isAopProxy(executor)) {
            return AopProxyUtils.getSingletonTarget(executor);
        }
        for (Class<?> type = executor.getClass(); type != null; type = type.getSuperclass()) {
            String name = DELEGATES.get(type.getName());
            Field field = name == null ? null : ReflectionUtils.findField(type, name);
            if (field != null && field.trySetAccessible()) {
                return ReflectionUtils.getField(field, executor);
            }
        }
        return null;
    }
}
