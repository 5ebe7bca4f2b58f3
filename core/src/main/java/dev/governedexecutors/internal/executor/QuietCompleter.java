package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.limiter.Slot;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sets the value of the future whose task is in a slot, and runs none of that future's dependents. So it is safe under a lock.
 *
 * <p>Every method that completes a future also runs its dependents. But {@code thenApply} on a completed future simply stores
 * its result in whatever {@code newIncompleteFuture} returns, which it takes to have none.
 */
final class QuietCompleter {
    /** Linked with the class, since that could run out of memory. */
    @SuppressWarnings("UnnecessaryLambda")
    private static final Function<Slot, @Nullable Object> VALUE =
            slot -> futureIn(slot).value();

    private final Source source;

    QuietCompleter(Slot slot) {
        this.source = new Source(slot);
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "NullAway"}) // It is the task's future, whose value may be null.
    void complete() {
        source.thenApply(VALUE);
    }

    private static TaskFuture<?> futureIn(Slot slot) {
        return requireNonNull(((Task) requireNonNull(slot.ticket())).future());
    }

    private static final class Source extends CompletableFuture<Slot> {
        private final Slot slot;

        Source(Slot slot) {
            this.slot = slot;
            complete(slot);
        }

        @Override
        @SuppressWarnings("unchecked") // The value is that future's own.
        public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
            return (CompletableFuture<U>) futureIn(slot);
        }
    }
}
