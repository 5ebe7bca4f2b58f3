package dev.governedexecutors;

import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * What a framework tells a pool about the application around it. Applications do not need this. No method is called
 * under a pool's lock.
 */
public interface PoolHost {

    /** The context class loader of every task. Asked once, on the thread that builds the pool. */
    default @Nullable ClassLoader classLoader() {
        return Thread.currentThread().getContextClassLoader();
    }

    /** Thread-local state to carry besides the MDC, which the pool carries itself. Asked once. */
    default @Nullable Context context() {
        return null;
    }

    /** Wraps each task, on the submitting thread; a task that its caller runs is run unwrapped. Asked once. */
    default @Nullable UnaryOperator<Runnable> decorator() {
        return null;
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

    /** The exception for a rejection or a drop. It should be a {@link Refusal.Carrier} and have no cause set. */
    default RejectedExecutionException exceptionFor(Refusal refusal) {
        return new TaskRefusedException(refusal);
    }

    /** The pool has been built. Throwing shuts it down again, and the builder's caller gets the exception. */
    default void adopt(GovernedExecutor pool) {}

    /** Applies new settings, which core has found sound, or refuses them with an {@link IllegalArgumentException}. */
    default void reconfigure(PoolSettings settings, Runnable apply) {
        apply.run();
    }

    /** Carries thread-local state from a submitter to its task. */
    interface Context {
        /** This thread's MDC, in a map that will not change; null or empty if there is none. */
        default @Nullable Map<String, String> mdc() {
            return MDC.getCopyOfContextMap();
        }

        /** On the submitter: the state to carry, or null if there is none. */
        @Nullable
        Object capture();

        /**
         * Before a task: makes that state this thread's. Left out if nothing was captured and the thread is known to have none.
         *
         * @return what {@link #exit} needs
         */
        @Nullable
        Object enter(@Nullable Object captured);

        /** After every task: gives the thread again what it had before, whatever the task did. */
        void exit(@Nullable Object entered);
    }
}
