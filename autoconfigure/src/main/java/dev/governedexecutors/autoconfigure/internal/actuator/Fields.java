package dev.governedexecutors.autoconfigure.internal.actuator;

import java.time.Duration;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * A JSON object. The marker keeps the application's JSON settings away over HTTP. JMX uses the application's mapper
 * regardless, which would rename a record's components but leaves a map's keys alone.
 */
final class Fields extends LinkedHashMap<String, Object> implements OperationResponseBody {
    private static final long serialVersionUID = 1L;

    Fields and(String name, Object value) {
        put(name, value);
        return this;
    }

    Fields ifKnown(String name, @Nullable Object value) {
        return value == null ? this : and(name, value);
    }

    /** To the microsecond. */
    static double millis(Duration time) {
        return Math.round(time.toNanos() / 1e3) / 1e3;
    }
}
