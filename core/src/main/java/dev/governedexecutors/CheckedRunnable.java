package dev.governedexecutors;

/**
 * The body of a call that has no result.
 *
 * @param <X> what it may throw, which its caller then gets
 */
@FunctionalInterface
public interface CheckedRunnable<X extends Throwable> {
    /** Does the work. */
    void run() throws X;
}
