package dev.governedexecutors;

import org.jspecify.annotations.Nullable;

/**
 * The body of a call that has a result.
 *
 * @param <T> the result
 * @param <X> what it may throw, which its caller then gets
 */
@FunctionalInterface
public interface CheckedSupplier<T extends @Nullable Object, X extends Throwable> {
    /** Does the work. */
    T get() throws X;
}
