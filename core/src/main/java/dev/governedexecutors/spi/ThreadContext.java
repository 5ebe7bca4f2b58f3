package dev.governedexecutors.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Carries thread-local state from a submitter to its task. */
public interface ThreadContext {
    /** This thread's MDC, in a map that will not change; null or empty if there is none. */
    default @Nullable Map<String, String> mdc() {
        return MDC.getCopyOfContextMap();
    }

    /** On the submitter: the state to carry, or null if there is none. */
    @Nullable
    Object capture();

    /** Like {@link #capture}, for a task that this thread hands over on another's behalf: the trace, and nothing else. */
    default @Nullable Object captureTrace() {
        return null;
    }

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
