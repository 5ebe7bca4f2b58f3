package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot;
import org.jspecify.annotations.Nullable;

/** What came of a ticket's work. The limiter passes it on to {@link Ticket#decide}. */
public interface Completion {

    /** Null if the work succeeded. It may be called under the limiter's lock. */
    PoolSnapshot.@Nullable Failure failure();

    /** Whether the work was cut short by a refusal, so that its run time says nothing about the best limit. */
    default boolean wasRefused() {
        return false;
    }
}
