package dev.governedexecutors.autoconfigure.internal.requests;

import org.jspecify.annotations.Nullable;
import org.springframework.web.util.DisconnectedClientHelper;

/** Stands for a response of 500 or more, as the failure of the request's call. */
@SuppressWarnings("serial")
final class ServerError extends Exception {
    private ServerError(int status, @Nullable Throwable cause) {
        super("The response's status was " + status + ".", cause, false, false);
    }

    /**
     * Null if the status is no failure.
     *
     * @param refusal the exception that the response was made for, if a pool caused it
     */
    static @Nullable Throwable of(int status, @Nullable Object refusal) {
        return status < 500 ? null : new ServerError(status, refusal instanceof Throwable cause ? cause : null);
    }

    /** Null if the exception only says that the client has left, which is no failure of the service. */
    static @Nullable Throwable unlessClientLeft(@Nullable Throwable thrown) {
        return thrown == null || DisconnectedClientHelper.isClientDisconnectedException(thrown) ? null : thrown;
    }
}
