package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSnapshot;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of running one body. A worker reuses one, and it stays on that thread. */
final class Result {
    private static final int FRAMES = 8;
    private static final PoolSnapshot.Failure UNDESCRIBED =
            new PoolSnapshot.Failure(Instant.EPOCH, Throwable.class.getName(), "", List.of());

    @Nullable
    Object value;

    @Nullable
    Throwable thrown;

    /** What a framework caught inside the body, and has reported itself. */
    @Nullable
    Throwable caught;

    /** Whether the last task left the thread with no context, and no user code has run on it since. */
    boolean leftClean;

    PoolSnapshot.@Nullable Failure describeFailure() {
        Throwable failure = thrown != null ? thrown : caught;
        if (failure == null) {
            return null;
        }
        try {
            StackTraceElement[] frames = failure.getStackTrace();
            return new PoolSnapshot.Failure(
                    Instant.now(),
                    failure.getClass().getName(),
                    Thread.currentThread().getName(),
                    List.of(Arrays.copyOf(frames, Math.min(FRAMES, frames.length))));
        } catch (Throwable noMemoryOrOverridden) {
            return UNDESCRIBED;
        }
    }

    void clear() {
        value = null;
        thrown = null;
        caught = null;
    }
}
