package dev.governedexecutors.autoconfigure.internal.async;

import dev.governedexecutors.autoconfigure.internal.pools.SubmissionScope;
import dev.governedexecutors.spi.Acceptance;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/** Which calls of an {@code @Async} event listener nobody would retry. */
final class Listeners {
    // By name, since spring-tx is optional.
    private static final String TRANSACTIONAL = "org.springframework.transaction.event.TransactionalEventListener";

    private Listeners() {}

    /**
     * The scope for a call that does not come from the end of a transaction, which opens its own. For a transactional
     * listener that is a resubmission, unless the listener also takes events from outside transactions.
     */
    static @Nullable SubmissionScope scopeFor(Method method) {
        MergedAnnotations annotations = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
        MergedAnnotation<?> transactional = annotations.get(TRANSACTIONAL);
        if (transactional.isPresent()
                && !transactional.getBoolean("fallbackExecution")
                && !transactional.getValue("phase").orElseThrow().toString().equals("BEFORE_COMMIT")) {
            return new SubmissionScope(Acceptance.FOLLOW_UP, null, null);
        }
        return annotations.isPresent(EventListener.class) ? new SubmissionScope(Acceptance.CHAINED, null, null) : null;
    }
}
