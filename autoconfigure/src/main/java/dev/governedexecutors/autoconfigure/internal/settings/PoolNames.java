package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.util.StringUtils;

/** The bean names of a pool. */
public final class PoolNames {
    /** Boot finds its default executor by this name, in places as a map key, where an alias would not do. */
    public static final String APPLICATION_EXECUTOR =
            TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;

    /** Plain {@code @Async} falls back on this name. */
    public static final String ASYNC_FALLBACK = "taskExecutor";

    /** Boot's scheduler has this name, by which Spring Integration looks it up. */
    public static final String SCHEDULER = "taskScheduler";

    /** The bean that starts each declared pool. */
    public static final String FACTORY = "governedExecutorsPoolFactory";

    private static final Set<String> DEFAULT_EXECUTOR =
            Set.of(APPLICATION_EXECUTOR, ASYNC_FALLBACK, "bootstrapExecutor");
    private static final Set<String> NO_EXECUTOR = Set.of(
            SCHEDULER, "applicationEventMulticaster", "conversionService", "lifecycleProcessor", "messageSource");

    private PoolNames() {}

    /** The names by which code asks for the pool: its own, and that in camelCase. */
    public static Set<String> of(String pool) {
        StringBuilder camel = new StringBuilder();
        for (String word : pool.split("[-_]+", -1)) {
            camel.append(camel.isEmpty() ? word : StringUtils.capitalize(word));
        }
        return new LinkedHashSet<>(List.of(pool, camel.isEmpty() ? pool : camel.toString()));
    }

    /** Whether Spring would put a bean of this name to a use of its own, unasked. */
    public static boolean reserved(String name, boolean defaultPool) {
        return NO_EXECUTOR.contains(name) || (!defaultPool && DEFAULT_EXECUTOR.contains(name));
    }
}
