package dev.governedexecutors.autoconfigure.routing;

import dev.governedexecutors.PoolView;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.AsyncExecutionAspectSupport;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.util.ReflectionUtils;

/**
 * Spring's own handling of one {@code @Async} call, aimed at one view. The route lives here and not in a thread-local,
 * so no other submission can pick it up.
 */
final class RoutedCall extends AsyncExecutionInterceptor implements AsyncTaskExecutor {
    // Protected, and the only way to the very exception handler that the application configured.
    private static final Method HANDLE_ERROR = Objects.requireNonNull(ReflectionUtils.findMethod(
            AsyncExecutionAspectSupport.class, "handleError", Throwable.class, Method.class, Object[].class));

    static {
        ReflectionUtils.makeAccessible(HANDLE_ERROR);
    }

    private final AsyncExecutionInterceptor original;
    private final PoolView view;

    RoutedCall(AsyncExecutionInterceptor original, PoolView view) {
        super(null);
        this.original = original;
        this.view = view;
    }

    @Override
    protected AsyncTaskExecutor determineAsyncExecutor(Method method) {
        return this;
    }

    @Override
    protected void handleError(Throwable failure, Method method, @Nullable Object... arguments) throws Exception {
        try {
            HANDLE_ERROR.invoke(original, failure, method, arguments);
        } catch (InvocationTargetException rethrown) {
            ReflectionUtils.rethrowException(rethrown.getTargetException());
        }
    }

    @Override
    public void execute(Runnable task) {
        view.execute(task);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return view.submit(task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return view.submit(task);
    }
}
