package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.spi.Acceptance;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Terms for the task that Spring is about to submit from this thread. They reach the pool through any executor that wraps
 * it, since the pool's host reads them.
 *
 * @param reached gets the name of the pool that the task comes to
 * @param watcher gets the task's future
 */
public record SubmissionScope(
        Acceptance acceptance,
        @Nullable Consumer<String> reached,
        @Nullable Consumer<CompletableFuture<?>> watcher) {
    private static final ThreadLocal<@Nullable SubmissionScope> CURRENT = new ThreadLocal<>();

    /** Spares each submission the look at the thread-local, until some scope has been opened. */
    private static volatile boolean used;

    public static @Nullable SubmissionScope current() {
        return used ? CURRENT.get() : null;
    }

    /** Makes that this thread's scope, or none. Returns the one before. */
    public static @Nullable SubmissionScope swap(@Nullable SubmissionScope scope) {
        SubmissionScope before = current();
        if (scope != null && !used) {
            used = true;
        }
        if (scope != null || before != null) {
            CURRENT.set(scope);
        }
        return before;
    }
}
