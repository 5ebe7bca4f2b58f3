package dev.governedexecutors.autoconfigure.web;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.TaskWatcher;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Ends the requests that MVC would leave waiting for a lost task. It ignores the future of a {@code Callable} that it
 * submits, and knows nothing of the task that is to set a {@code DeferredResult}.
 */
final class MvcWaitingRequests implements TaskWatcher, HandlerInterceptor, WebMvcConfigurer {
    private static final Logger log = LoggerFactory.getLogger(MvcWaitingRequests.class);
    private static final String FUTURE = MvcWaitingRequests.class.getName() + ".future";

    /** What a class of tasks has to do with a request: MVC's own, or the fields that hold a DeferredResult. */
    private record Shape(boolean mvcs, List<Field> results) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<Field> results = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type,
                    results::add,
                    field -> DeferredResult.class.isAssignableFrom(field.getType())
                            && !Modifier.isStatic(field.getModifiers())
                            && field.trySetAccessible());
            return new Shape(type.getNestHost() == WebAsyncManager.class, results);
        }
    };

    @Override
    public boolean wants(Object task) {
        Shape shape = SHAPES.get(task.getClass());
        return shape.mvcs() || !shape.results().isEmpty();
    }

    @Override
    public void watch(Object task, CompletableFuture<?> future) {
        Shape shape = SHAPES.get(task.getClass());
        if (!shape.mvcs()) {
            onFailure(future, failure -> fail(task, shape, failure));
        } else if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
                && WebAsyncUtils.getAsyncManager(current.getRequest()).getAsyncWebRequest()
                        instanceof AsyncListener waiting) {
            current.getRequest().setAttribute(FUTURE, future);
            onFailure(future, failure -> {
                if (failure instanceof Refusal) {
                    wake(waiting);
                } else {
                    log.error("The task of an asynchronous request failed.", failure);
                }
            });
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action is all that the stage is for.
    private static void onFailure(CompletableFuture<?> future, Consumer<Throwable> action) {
        future.whenComplete((value, failure) -> {
            if (failure != null && !future.isCancelled()) {
                action.accept(failure);
            }
        });
    }

    private static void fail(Object task, Shape shape, Throwable failure) {
        if (!(failure instanceof Refusal)) {
            // The pool leaves the failure to whoever waits on the future.
            log.error("A task that holds a DeferredResult failed.", failure);
            return;
        }
        for (Field field : shape.results()) {
            if (ReflectionUtils.getField(field, task) instanceof DeferredResult<?> result) {
                result.setErrorResult(failure);
            }
        }
    }

    /** As MVC's own timeout: it dispatches once, even if the task ends too, and cleans up after a task still running. */
    private static void wake(AsyncListener waiting) {
        try {
            waiting.onTimeout(new AsyncEvent(null, null, null));
        } catch (IOException | IllegalStateException gone) {
            log.debug("The request ended before its task was lost.", gone);
        }
    }

    /** Puts the refusal in place of what was dispatched: the timeout, or whatever an interrupted task made of it. */
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws Exception {
        if (request.getDispatcherType() == DispatcherType.ASYNC
                && request.getAttribute(FUTURE) instanceof Future<?> future) {
            request.removeAttribute(FUTURE);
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

    /** Last, so that the others have taken up what they must close. */
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).order(Ordered.LOWEST_PRECEDENCE);
    }
}
