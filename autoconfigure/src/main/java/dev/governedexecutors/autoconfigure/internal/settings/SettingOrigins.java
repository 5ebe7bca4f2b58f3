package dev.governedexecutors.autoconfigure.internal.settings;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where each running pool's settings came from. */
public final class SettingOrigins {
    private static final String BUILT_IN = "built-in default";

    private final Map<String, Map<Setting, Given>> pools = new ConcurrentHashMap<>();

    private record Given(Object value, String origin) {}

    /** Notes what a pool was given, by its declaration or else by code. A value that is not in force is passed over. */
    public void note(PoolSettings given, @Nullable DeclaredPool declared, PoolSettings inForce) {
        Map<Setting, Given> noted = pools.computeIfAbsent(given.name(), unused -> new ConcurrentHashMap<>());
        for (Setting setting : Setting.values()) {
            if (given.get(setting).equals(inForce.get(setting))) {
                noted.put(setting, new Given(given.get(setting), origin(given, declared, setting)));
            }
        }
    }

    private static String origin(PoolSettings given, @Nullable DeclaredPool declared, Setting setting) {
        if (given.isSet(setting)) {
            return declared == null ? "code" : Objects.requireNonNullElse(declared.origin(setting), BUILT_IN);
        }
        return setting == Setting.MAX_SIZE && given.isSet(Setting.SIZING_WAIT_TIME) ? "sizing" : BUILT_IN;
    }

    /** The pool has left. */
    public void forget(String pool) {
        pools.remove(pool);
    }

    /** Where the value in force came from, such as {@code application.yml:12}. */
    public String of(PoolSettings inForce, Setting setting) {
        Given given = pools.getOrDefault(inForce.name(), Map.of()).get(setting);
        if (given == null) {
            // The pool is joining or leaving at this moment.
            return origin(inForce, null, setting);
        }
        return given.value().equals(inForce.get(setting)) ? given.origin() : "changed live";
    }
}
