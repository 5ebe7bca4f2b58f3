package dev.governedexecutors.autoconfigure.internal.requests;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import dev.governedexecutors.spi.Permit;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/** The response of a request that holds a slot. It frees the slot when it is complete, or turns out to be an event stream. */
final class LimitedResponse extends HttpServletResponseWrapper implements AsyncListener {
    private final HttpServletRequest request;
    private final Permit permit;

    LimitedResponse(HttpServletRequest request, HttpServletResponse response, Permit permit) {
        super(response);
        this.request = request;
        this.permit = permit;
    }

    /** The filter chain has returned. An asynchronous response cannot complete before this thread is back in the server. */
    void releaseWhenComplete() {
        if (request.isAsyncStarted() && getStatus() != SC_SWITCHING_PROTOCOLS) {
            request.getAsyncContext().addListener(this);
        } else {
            release();
        }
    }

    private void release() {
        Throwable failure = null;
        try {
            failure = ServerError.of(getStatus(), request.getAttribute(ServingThread.REFUSAL));
        } finally {
            permit.release(failure);
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        release();
    }

    /** The client has left, or the request has failed. */
    @Override
    public void onError(AsyncEvent event) {
        permit.release(ServerError.unlessClientLeft(event.getThrowable()));
    }

    /** The answer to a timeout is still to come, and completes the request. */
    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    @Override
    public void setContentType(@Nullable String type) {
        super.setContentType(type);
        noteHeader(HttpHeaders.CONTENT_TYPE, type);
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        super.setHeader(name, value);
        noteHeader(name, value);
    }

    @Override
    public void addHeader(String name, @Nullable String value) {
        super.addHeader(name, value);
        noteHeader(name, value);
    }

    private void noteHeader(String name, @Nullable String value) {
        if (StringUtils.startsWithIgnoreCase(value, MediaType.TEXT_EVENT_STREAM_VALUE)
                && HttpHeaders.CONTENT_TYPE.equalsIgnoreCase(name)) {
            release();
        }
    }
}
