package dev.governedexecutors.autoconfigure.internal.context;

import org.jspecify.annotations.Nullable;

/** One piece of thread-local state. Null always means that the thread has none; reading that allocates nothing. */
interface ThreadState {

    /** On the submitter: the value for its task. */
    @Nullable
    Object capture();

    /** What this thread has now, in the form that {@link #restore} takes. */
    @Nullable
    Object current();

    /** Puts a captured value, or the lack of one, in front of what this thread has. If it throws, it changed nothing. */
    void install(@Nullable Object captured, @Nullable Object previous);

    /** Undoes {@link #install}, if that was called, and whatever the task did since. */
    void restore(@Nullable Object previous, boolean installed);
}
