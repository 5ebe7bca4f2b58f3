package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.TaskTimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of tickets that were dropped or timed out together. They share one exception, made outside the lock. */
public final class Loss {
    private final RefusalDetails details;
    private volatile @Nullable Throwable exception;

    public Loss(RefusalDetails details) {
        this.details = details;
    }

    public RefusalDetails details() {
        return details;
    }

    public Throwable exception(Function<Refusal, ? extends Throwable> forRefusal) {
        Throwable made = exception;
        if (made == null) {
            try {
                made = details.reason() == Reason.TIMED_OUT
                        ? new TaskTimeoutException(details)
                        : forRefusal.apply(details);
            } catch (Throwable instead) {
                // Any exception is better than a future that never completes.
                made = instead;
            }
            exception = made;
        }
        return made;
    }
}
