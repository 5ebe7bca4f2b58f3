package dev.governedexecutors.autoconfigure.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.governedexecutors.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/**
 * A refusal found among a request's exception and its causes, and the answer to it.
 *
 * @param refusal the outermost refusal
 * @param nameable the exceptions whose type an application's handler may name to take over, outermost first
 */
record RefusedRequest(Refusal refusal, List<Throwable> nameable) {
    static final HttpStatus STATUS = HttpStatus.SERVICE_UNAVAILABLE;

    private static final int MOST_CAUSES = 100;

    /** Null if the failure has nothing to do with a refusal. */
    static @Nullable RefusedRequest in(Throwable failure) {
        return Refusal.in(failure)
                .map(refusal -> new RefusedRequest(refusal, nameable(failure)))
                .orElse(null);
    }

    private static List<Throwable> nameable(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
        // Before it calls a handler, Spring lists all causes; with a cycle it would do so until the heap is gone.
        if (causes.size() == MOST_CAUSES) {
            return List.of();
        }
        int wrappers = (int)
                causes.stream().takeWhile(cause -> !(cause instanceof Refusal)).count();
        // Spring's executor adapters and Reactor wrap a refusal in a RejectedExecutionException of their own.
        return causes.subList(0, wrappers + 1).stream()
                .filter(cause -> cause instanceof Refusal || cause instanceof RejectedExecutionException)
                .toList();
    }

    Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>(Map.of(
                HttpHeaders.CONTENT_TYPE,
                MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                HttpHeaders.CONTENT_LENGTH,
                Integer.toString(body().length),
                HttpHeaders.CACHE_CONTROL,
                "no-store"));
        if (!hadStarted()) {
            headers.put(
                    HttpHeaders.RETRY_AFTER, Long.toString(refusal.retryAfter().toSeconds()));
        }
        return headers;
    }

    /** Such a task may have had its effect, or may yet have it, so the answer must not invite a retry. */
    private boolean hadStarted() {
        return refusal.reason() == Refusal.Reason.TIMED_OUT;
    }

    /** Fixed text, so that it needs no JSON library, leaks nothing, and is sent whatever the client accepts. */
    byte[] body() {
        String detail = hadStarted()
                ? "The service did not finish this request in time."
                : "The service cannot take this request now. Retry in "
                        + refusal.retryAfter().toSeconds() + " s.";
        return ("{\"type\":\"about:blank\",\"title\":\"Service Unavailable\",\"status\":503,\"detail\":\"" + detail
                        + "\"}")
                .getBytes(UTF_8);
    }
}
