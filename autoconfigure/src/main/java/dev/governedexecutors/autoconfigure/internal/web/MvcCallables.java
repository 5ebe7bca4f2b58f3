package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.internal.pools.SubmissionScope;
import dev.governedexecutors.spi.Acceptance;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.AsyncHandlerInterceptor;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Ends the request of a {@code Callable} that a pool has dropped or timed out. MVC never looks at the task's future. */
final class MvcCallables implements WebMvcConfigurer, CallableProcessingInterceptor, AsyncHandlerInterceptor {
    private static final Logger log = LoggerFactory.getLogger(MvcCallables.class);
    private static final String TASK = MvcCallables.class.getName() + ".task";

    /** The future of a request's task, once a pool has taken it. */
    private static final class Submitted {
        private volatile @Nullable CompletableFuture<?> future;
    }

    @Override
    public void configureAsyncSupport(AsyncSupportConfigurer configurer) {
        configurer.registerCallableInterceptors(this);
    }

    /** Last, so that the others have taken up what they must close. */
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).order(Ordered.LOWEST_PRECEDENCE);
    }

    /** MVC submits the task next, on this thread, to the default executor or to the task's own. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The action is all that the stage is for.
    public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> task) {
        Submitted submitted = new Submitted();
        request.setAttribute(TASK, submitted, RequestAttributes.SCOPE_REQUEST);
        SubmissionScope.swap(new SubmissionScope(Acceptance.ORDINARY, null, future -> {
            SubmissionScope.swap(null);
            submitted.future = future;
            future.whenCompleteAsync((value, failure) -> ended(request, future, failure), Runnable::run);
        }));
    }

    @Override
    public void afterConcurrentHandlingStarted(
            HttpServletRequest request, HttpServletResponse response, Object handler) {
        SubmissionScope.swap(null);
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        SubmissionScope.swap(null);
    }

    /**
     * A lost task ends its request as MVC's own timeout does. That is the one way in which MVC dispatches just once, even
     * if the task ends too, and closes what interceptors have opened for a task that still runs.
     */
    private static void ended(NativeWebRequest request, Future<?> future, @Nullable Throwable failure) {
        if (failure instanceof Refusal && request instanceof AsyncListener waiting) {
            try {
                waiting.onTimeout(new AsyncEvent(null, null, null));
            } catch (IOException | IllegalStateException gone) {
                log.debug("The request ended before its task was lost.", gone);
            }
        } else if (failure != null && !future.isCancelled()) {
            log.error("The task of an asynchronous request failed.", failure);
        }
    }

    /** Puts the refusal in place of what was dispatched: the timeout, or whatever an interrupted task made of it. */
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws Exception {
        Future<?> future = request.getAttribute(TASK) instanceof Submitted submitted ? submitted.future : null;
        if (future != null && request.getDispatcherType() == DispatcherType.ASYNC) {
            request.removeAttribute(TASK);
            try {
                // A task dispatches as its last act, so its outcome is a moment away at most.
                future.get(1, TimeUnit.SECONDS);
            } catch (ExecutionException failed) {
                if (failed.getCause() instanceof Exception refusal && refusal instanceof Refusal) {
                    WebAsyncUtils.getAsyncManager(request).clearConcurrentResult();
                    throw refusal;
                }
            } catch (CancellationException | TimeoutException ignored) {
                // The pool did not lose it, so MVC's result stands.
            }
        }
        return true;
    }
}
