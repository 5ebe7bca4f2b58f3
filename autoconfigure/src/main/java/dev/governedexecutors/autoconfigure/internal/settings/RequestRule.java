package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rule under {@code executors.requests}.
 *
 * @param property such as {@code executors.requests[2]}
 * @param origin where its path is written
 * @param methods in upper case; empty for all
 * @param pool a key in {@link Declarations#pools()}, or null for {@code none}
 */
public record RequestRule(
        String property,
        @Nullable String origin,
        String path,
        Set<String> methods,
        @Nullable String pool,
        int priority,
        @Nullable String tenantHeader) {

    public SettingFault fault(String problem, String fix) {
        return new SettingFault(property + ".path", origin, problem, fix);
    }

    /** What it says, without where it is written. */
    public List<@Nullable Object> meaning() {
        return Arrays.asList(path, methods, pool, priority, tenantHeader);
    }
}
