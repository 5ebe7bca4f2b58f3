package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

/** The task that this thread is running, if any. */
public final class CurrentTask {
    private CurrentTask() {}

    /** Counts it as failed, although it will return normally. */
    public static void markFailed(Throwable failure) {
        requireNonNull(failure, "failure");
        ThreadSlot slot = ThreadSlot.current();
        if (slot != null) {
            slot.result().setCaught(failure);
        }
    }
}
