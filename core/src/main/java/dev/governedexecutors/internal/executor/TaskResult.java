package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.internal.limiter.Completion;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of running one body. A worker reuses one, and it stays on that thread. */
final class TaskResult implements Completion {
    private static final int FRAMES = 8;
    private static final FailureDetails UNDESCRIBED =
            new FailureDetails(Instant.EPOCH, Throwable.class.getName(), "", List.of());

    private @Nullable Object value;
    private @Nullable Throwable thrown;

    /** What a framework caught inside the body, and has reported itself. */
    private @Nullable Throwable caught;

    private @Nullable FailureDetails failure;

    private record FailureDetails(Instant at, String type, String thread, List<StackTraceElement> frames)
            implements PoolSnapshot.Failure {}

    static TaskResult of(@Nullable Object value, @Nullable Throwable thrown) {
        TaskResult result = new TaskResult();
        result.value = value;
        result.thrown = thrown;
        return result;
    }

    @Nullable
    Object value() {
        return value;
    }

    @Nullable
    Throwable thrown() {
        return thrown;
    }

    void setValue(@Nullable Object returned) {
        value = returned;
    }

    void setThrown(Throwable exception) {
        thrown = exception;
    }

    void setCaught(@Nullable Throwable exception) {
        caught = exception;
    }

    /** Before the lock is taken, since an exception's methods are user code. */
    void describeFailure() {
        Throwable exception = thrown != null ? thrown : caught;
        if (exception == null) {
            return;
        }
        try {
            StackTraceElement[] frames = exception.getStackTrace();
            failure = new FailureDetails(
                    Instant.now(),
                    exception.getClass().getName(),
                    Thread.currentThread().getName(),
                    List.of(Arrays.copyOf(frames, Math.min(FRAMES, frames.length))));
        } catch (Throwable noMemoryOrOverridden) {
            failure = UNDESCRIBED;
        }
    }

    @Override
    public PoolSnapshot.@Nullable Failure failure() {
        return failure;
    }

    void clear() {
        value = null;
        thrown = null;
        caught = null;
        failure = null;
    }
}
