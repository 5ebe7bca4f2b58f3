package dev.governedexecutors.autoconfigure.internal.actuator;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pool's name from the URL of the current request. Actuator's own selector cannot be trusted for that: it
 * shares one map with the body and the query, and either can replace it, past a security rule on the URL.
 */
interface PoolInUrl {

    /** Returns null if the URL is unknown. Removes from the arguments whatever it put there itself. */
    @Nullable
    String take(Map<String, Object> arguments);
}
