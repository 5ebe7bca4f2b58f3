package dev.governedexecutors.autoconfigure.internal.grpc;

import dev.governedexecutors.Refusal;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;

/** Gives a refusal its gRPC status. As over HTTP, the answer names no pool, reason or count. */
final class GrpcRefusals implements GrpcExceptionHandler, Ordered {
    /** A client that retries waits for this long first. */
    private static final Metadata.Key<String> PUSHBACK =
            Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER);

    @Override
    public @Nullable StatusException handleException(Throwable exception) {
        return Refusal.in(exception).map(GrpcRefusals::statusOf).orElse(null);
    }

    private static StatusException statusOf(Refusal refusal) {
        if (refusal.reason() == Refusal.Reason.TIMED_OUT) {
            // Such a task may have had its effect, so the answer must not invite a retry.
            return Status.DEADLINE_EXCEEDED
                    .withDescription("The service did not finish this request in time.")
                    .asException();
        }
        Metadata trailers = new Metadata();
        trailers.put(PUSHBACK, Long.toString(refusal.retryAfter().toMillis()));
        return Status.UNAVAILABLE
                .withDescription("The service cannot take this request now.")
                .asException(trailers);
    }

    /** Before the application's handlers, since one of them is often a catch-all. */
    @Override
    public int getOrder() {
        return 0;
    }
}
