package dev.governedexecutors.autoconfigure.internal.async;

import dev.governedexecutors.autoconfigure.internal.pools.SubmissionScope;
import dev.governedexecutors.spi.Acceptance;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/** What an {@code @Async} listener for events or messages needs of its pool. */
public final class Listeners {
    // By name, since these libraries are optional.
    private static final String TRANSACTIONAL = "org.springframework.transaction.event.TransactionalEventListener";

    private static final String KAFKA = "org.springframework.kafka.annotation.Kafka";
    private static final String JMS = "org.springframework.jms.annotation.JmsListener";
    private static final String ACKNOWLEDGMENT = "org.springframework.kafka.support.Acknowledgment";

    private Listeners() {}

    /**
     * The scope for a call that does not come from the end of a transaction, which opens its own. For a transactional
     * listener that is a resubmission, unless the listener also takes events from outside transactions.
     */
    static @Nullable SubmissionScope scopeFor(Method method) {
        MergedAnnotations annotations = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
        if (isKafkas(annotations) && returnsFuture(method)) {
            // The container polls no more until these have ended. It would skip a record that was refused a few times.
            return new SubmissionScope(Acceptance.FOLLOW_UP, null, null);
        }
        MergedAnnotation<?> transactional = annotations.get(TRANSACTIONAL);
        if (transactional.isPresent()
                && !transactional.getBoolean("fallbackExecution")
                && !transactional.getValue("phase").orElseThrow().toString().equals("BEFORE_COMMIT")) {
            return new SubmissionScope(Acceptance.FOLLOW_UP, null, null);
        }
        return annotations.isPresent(EventListener.class) ? new SubmissionScope(Acceptance.CHAINED, null, null) : null;
    }

    /** What to tell of a message listener whose container would acknowledge each message before the work is done. */
    public static Optional<String> warningFor(Method method) {
        MergedAnnotations annotations = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
        String name = ClassUtils.getQualifiedMethodName(method);
        if (isKafkas(annotations) && !returnsFuture(method) && !acknowledgesItself(method)) {
            return Optional.of(
                    name + " is an @Async Kafka listener that returns no CompletableFuture, so its offsets are"
                            + " committed before its work is done, and a stop or a crash loses records. Return a"
                            + " CompletableFuture<Void>.");
        }
        if (annotations.isPresent(JMS)) {
            return Optional.of(name + " is an @Async JMS listener, so its messages are acknowledged before its work is"
                    + " done, and a stop or a crash loses them. Remove @Async, and raise the listener's concurrency.");
        }
        return Optional.empty();
    }

    private static boolean isKafkas(MergedAnnotations annotations) {
        return annotations.isPresent(KAFKA + "Listener") || annotations.isPresent(KAFKA + "Handler");
    }

    private static boolean returnsFuture(Method method) {
        return CompletableFuture.class.isAssignableFrom(method.getReturnType());
    }

    private static boolean acknowledgesItself(Method method) {
        return Stream.of(method.getParameterTypes())
                .anyMatch(type -> type.getName().equals(ACKNOWLEDGMENT));
    }
}
