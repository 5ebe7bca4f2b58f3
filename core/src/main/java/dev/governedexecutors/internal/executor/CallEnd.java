package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.limiter.Limiter;
import org.jspecify.annotations.Nullable;

/** Gives a call's slot back, with what came of the call. */
record CallEnd(Limiter limiter, TaskInvoker invoker) {
    private static final TaskResult SUCCESS = new TaskResult();

    /** For a failure that could not be described, for want of memory or stack. */
    private static final TaskResult UNDESCRIBED = TaskResult.undescribed();

    /**
     * Returns whether a future must now be completed, and the limiter then be told so.
     *
     * @param failure null for a success
     */
    boolean release(CallSlot slot, @Nullable Throwable failure) {
        TaskResult result = SUCCESS;
        if (failure != null) {
            try {
                result = TaskResult.ofCall(failure);
            } catch (Throwable exhaustedOrOverridden) {
                result = UNDESCRIBED;
            }
        }
        long now = limiter.now();
        invoker.reportTimes(slot, now);
        return limiter.finish(slot, result, now);
    }
}
