package dev.governedexecutors.autoconfigure.internal.observed;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that takes stack traces to find, and so is found again only after some seconds. Not thread-safe. */
final class Recent<T> {
    private static final long KEPT = TimeUnit.SECONDS.toNanos(5);

    private @Nullable T value;
    private long at;

    T get(long now, Supplier<T> find) {
        if (value == null || now - at > KEPT) {
            value = find.get();
            at = now;
        }
        return value;
    }
}
