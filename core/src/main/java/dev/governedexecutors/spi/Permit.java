package dev.governedexecutors.spi;

import org.jspecify.annotations.Nullable;

/** The slot of a call that outlasts the method which began it, such as an asynchronous servlet request. */
public interface Permit {
    /** The thread that got the slot goes on to other work. That thread must call this once, before or after the release. */
    void leaveThread();

    /**
     * Ends the call. Any thread may do so, and only the first time counts.
     *
     * @param failure null if the call succeeded
     */
    void release(@Nullable Throwable failure);
}
