package dev.governedexecutors.spi;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.TaskRefusedException;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a framework tells a pool about the application around it. Applications do not need this. No method is called
 * under a pool's lock.
 */
public interface PoolHost {

    /** The context class loader of every task. Asked once, on the thread that builds the pool. */
    default @Nullable ClassLoader classLoader() {
        return Thread.currentThread().getContextClassLoader();
    }

    /** The application's own packages, by which findings tell its frames from a library's. */
    default List<String> applicationPackages() {
        return List.of();
    }

    /** Thread-local state to carry besides the MDC, which the pool carries itself. Asked once. */
    default @Nullable ThreadContext context() {
        return null;
    }

    /** Wraps each task, on the submitting thread; a task that its caller runs is run unwrapped. Asked for each task. */
    default @Nullable UnaryOperator<Runnable> decorator() {
        return null;
    }

    /** On the submitter, for each task: what this thread or the task's type asks for. Null, as is usual, for nothing. */
    default @Nullable Terms termsFor(Object task) {
        return null;
    }

    /** Runs a task on its submitter, apart from whatever of that thread's the task must not share. */
    default void runOnCaller(Runnable task) {
        task.run();
    }

    /** On the thread that ran it: a task with no future has thrown, and the pool has logged that. */
    default void taskThrew(Throwable thrown) {}

    /** Whether only {@link HostedPool#terminate()} ends the pool, and other shutdowns are ignored. Asked once. */
    default boolean ownsPool() {
        return false;
    }

    /** For tests: whether each task runs on its submitter, unless it is scheduled or long-lived. Asked once. */
    default boolean runsInline() {
        return false;
    }

    /** Whether this thread must neither run a task nor wait for room. */
    default boolean onEventLoop() {
        return false;
    }

    /** Whether a task run on this thread would join a transaction. */
    default boolean inTransaction() {
        return false;
    }

    /** A call may be about to park this thread. Any answer but {@code FREE} is followed by {@link #endParking}. */
    default Parking beginParking() {
        return Parking.FREE;
    }

    /** The call has its slot or its refusal. */
    default void endParking() {}

    /** The exception for a rejection or a drop. It should be a {@link Refusal.Carrier}. */
    default RejectedExecutionException exceptionFor(Refusal refusal) {
        return new TaskRefusedException(refusal);
    }

    /** Applies new settings, which core has found sound, or refuses them with an {@link IllegalArgumentException}. */
    default void reconfigure(PoolSettings settings, Runnable apply) {
        apply.run();
    }
}
