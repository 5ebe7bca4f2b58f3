package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.limiter.Completion;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What went wrong in running one body, if anything. A worker reuses one, and it stays on that thread. */
final class TaskResult extends Padded implements Completion {
    private static final int FRAMES = 8;
    private static final FailureDetails UNDESCRIBED =
            new FailureDetails(Instant.EPOCH, Throwable.class.getName(), "", List.of());

    private @Nullable Throwable thrown;

    /** What a framework caught inside the body, and has reported itself. */
    private @Nullable Throwable caught;

    private @Nullable FailureDetails failure;
    private boolean bodyEnded;
    private boolean refused;

    private record FailureDetails(Instant at, String type, String thread, List<StackTraceElement> frames)
            implements PoolSnapshot.Failure {}

    static TaskResult ofCall(Throwable failure) {
        TaskResult result = new TaskResult();
        result.thrown = failure;
        result.describeFailure();
        result.refused = Refusal.in(failure).isPresent();
        // Bare, another future's cancellation would make the call's own future read as cancelled.
        result.thrown = failure instanceof CancellationException ? new CompletionException(failure) : failure;
        return result;
    }

    static TaskResult undescribed() {
        TaskResult result = new TaskResult();
        result.thrown = new OutOfMemoryError("A call failed, and there was no room to record why.");
        result.failure = UNDESCRIBED;
        return result;
    }

    @Override
    public boolean wasRefused() {
        return refused;
    }

    @Nullable
    Throwable thrown() {
        return thrown;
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

    void markBodyEnded() {
        bodyEnded = true;
    }

    /** Whether the task is a stage whose function has returned, and is now only completing its future. */
    boolean hasBodyEnded() {
        return bodyEnded;
    }

    void clear() {
        bodyEnded = false;
        thrown = null;
        caught = null;
        failure = null;
    }
}
