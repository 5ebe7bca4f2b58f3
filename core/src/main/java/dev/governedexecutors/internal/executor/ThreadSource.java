package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.diagnosis.ThreadMeter;
import java.util.concurrent.ThreadFactory;

/** Where a pool's workers run. The kinds of pool differ here. */
interface ThreadSource {

    /**
     * Runs a worker on another thread, or throws.
     *
     * @param abandon called instead, if {@link #shutdownNow} comes before a thread does
     */
    void launch(Runnable worker, Runnable abandon);

    /** Runs user code that holds no slot, and so must not keep a task from its thread. */
    default void runWithoutSlot(Runnable callbacks) {
        callbacks.run();
    }

    /** Whether this thread is the pool's, although it may hold no slot. */
    default boolean ownsCurrentThread() {
        return false;
    }

    /** On the submitter, after the pool has accepted a task. */
    default void accepted(Task task) {}

    /** How many threads there are, given that many workers. */
    default int size(int workers) {
        return workers;
    }

    /** The most there have been, given at most that many workers. */
    default int largest(int workers) {
        return workers;
    }

    default ThreadMeter newMeter() {
        return new CpuMeter();
    }

    default long steals() {
        return 0;
    }

    /** Stops whatever the tasks have started by themselves. It may block. */
    default void shutdownNow() {}

    /** The last worker has retired. */
    default void shutdown() {}

    /** After {@link #shutdown}: whether the tasks have left nothing running. */
    default boolean isTerminated() {
        return true;
    }

    /** After {@link #shutdown}: waits for whatever the tasks left running. */
    default boolean awaitTermination(long nanos) throws InterruptedException {
        return true;
    }

    static ThreadSource of(ThreadFactory factory) {
        return (worker, abandon) -> requireNonNull(factory.newThread(worker), "The thread factory returned null.")
                .start();
    }

    /** By reflection, so that the same jar loads on Java 17. */
    static ThreadFactory virtualThreads(String prefix) {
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
