package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolSettings;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Where a pool's workers run. The kinds of pool differ here. */
interface Threads {

    /** Runs a worker on another thread, or throws. */
    void launch(Worker worker);

    /** Runs user code that holds no slot, and so must not keep a task from its thread. */
    default void runAside(Runnable callbacks) {
        callbacks.run();
    }

    /** How many threads there are, given that many workers. */
    default int size(int workers) {
        return workers;
    }

    /** The most there have been, given at most that many workers. */
    default int largest(int workers) {
        return workers;
    }

    default long steals() {
        return 0;
    }

    /** The last worker has left. */
    default void shutdown() {}

    /** After {@link #shutdown}: whether the tasks have left nothing running. */
    default boolean isTerminated() {
        return true;
    }

    /** After {@link #shutdown}: waits for whatever the tasks left running. */
    default boolean awaitTermination(long nanos) throws InterruptedException {
        return true;
    }

    static Threads of(PoolSettings settings, @Nullable ThreadFactory given, @Nullable ClassLoader classLoader) {
        return switch (settings.kind()) {
            case FORK_JOIN -> new ForkJoinThreads(settings, classLoader);
            case VIRTUAL -> from(given != null ? given : virtual(settings.threadNamePrefix()));
            case PLATFORM, SCHEDULED ->
                from(
                        given != null
                                ? given
                                : new NamedThreads(settings.threadNamePrefix(), settings.daemon(), classLoader));
        };
    }

    private static Threads from(ThreadFactory factory) {
        return worker -> requireNonNull(factory.newThread(worker), "The thread factory returned null.")
                .start();
    }

    /** By reflection, so that the same jar loads on Java 17. */
    private static ThreadFactory virtual(String prefix) {
        try {
            Class<?> builder = Class.forName("java.lang.Thread$Builder");
            Object threads = Thread.class.getMethod("ofVirtual").invoke(null);
            builder.getMethod("name", String.class, long.class).invoke(threads, prefix, 1L);
            builder.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(threads, false);
            return (ThreadFactory) builder.getMethod("factory").invoke(threads);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JVM has no virtual threads.", e);
        }
    }
}
