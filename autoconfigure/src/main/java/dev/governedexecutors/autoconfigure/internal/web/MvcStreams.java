package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.autoconfigure.internal.settings.PoolNames;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Streams of a {@code Flux} on the default pool. MVC writes each element in a task of its own, and leaves the request
 * hanging if one is refused. So the pool decides once, before the controller is called, and then takes every step. A stream
 * has one step at a time, so those are bounded by the connections.
 */
@Order(1) // After Boot's, which sets the same pool, and before the application's, which may set another executor.
final class MvcStreams implements WebMvcConfigurer, HandlerInterceptor {
    private static final List<MediaType> STREAMS = List.of(MediaType.TEXT_EVENT_STREAM, MediaType.APPLICATION_NDJSON);

    private final ListableBeanFactory beans;

    /** Null unless MVC is known to use it. */
    private volatile @Nullable HostedPool pool;

    MvcStreams(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void configureAsyncSupport(AsyncSupportConfigurer configurer) {
        Object bean = beans.containsBean(PoolNames.APPLICATION_EXECUTOR)
                ? beans.getBean(PoolNames.APPLICATION_EXECUTOR)
                : null;
        HostedPool found = bean == null ? null : ExecutorUnwrapper.poolBehind(bean);
        if (found == null || !(bean instanceof AsyncTaskExecutor executor)) {
            return;
        }
        PoolView steps = found.view(Acceptance.RESERVED, false);
        pool = mayBeOverridden() ? null : found;
        configurer.setTaskExecutor(new AsyncTaskExecutor() {
            @Override
            public void execute(Runnable step) {
                pool = found;
                steps.execute(step);
            }

            @Override
            public Future<?> submit(Runnable callable) {
                return executor.submit(callable);
            }
        });
    }

    /** The configurer does not say which executor it ends up with. */
    private boolean mayBeOverridden() {
        return beans.getBeanProvider(WebMvcConfigurer.class).stream()
                .map(each -> ClassUtils.getMethod(
                                each.getClass(), "configureAsyncSupport", AsyncSupportConfigurer.class)
                        .getDeclaringClass())
                .anyMatch(type -> !type.getName().startsWith("org.springframework.")
                        && !type.getPackageName().equals(MvcStreams.class.getPackageName()));
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).order(Ordered.LOWEST_PRECEDENCE);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        HostedPool known = pool;
        if (known != null
                && request.getDispatcherType() != DispatcherType.ASYNC
                && handler instanceof HandlerMethod method
                && streams(ResolvableType.forMethodParameter(method.getReturnType()), request)) {
            known.requireRoom();
        }
        return true;
    }

    /** MVC collects any other {@code Flux} into a list, which needs no executor. */
    private static boolean streams(ResolvableType returned, HttpServletRequest request) {
        if (ResponseEntity.class.isAssignableFrom(returned.toClass())) {
            return streams(returned.getGeneric(), request);
        }
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned.toClass());
        if (adapter == null || !adapter.isMultiValue()) {
            return false;
        }
        Class<?> element = returned.getGeneric().toClass();
        String types = request.getAttribute(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE) instanceof Set<?> produced
                ? produced.toString()
                : String.valueOf(request.getHeader(HttpHeaders.ACCEPT));
        return CharSequence.class.isAssignableFrom(element)
                || ServerSentEvent.class.isAssignableFrom(element)
                || STREAMS.stream().anyMatch(type -> types.contains(type.toString()));
    }
}
