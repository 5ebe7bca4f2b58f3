package dev.governedexecutors.autoconfigure.internal.web;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;

/** Finds the application's {@code @ExceptionHandler} that names a refusal's type, on either stack. Catch-alls do not count. */
final class NamingHandlers {
    private final Supplier<List<ControllerAdviceBean>> advices;
    private final Map<Class<?>, ExceptionHandlerMethodResolver> resolvers = new ConcurrentHashMap<>();

    /** A handler, the controller or advice that has it, and the exception that it names. */
    record Match(Class<?> type, Object bean, ExceptionHandlerMappingInfo handler, Throwable exception) {}

    NamingHandlers(ApplicationContext context) {
        this.advices = SingletonSupplier.of(() -> ControllerAdviceBean.findAnnotatedBeans(context));
    }

    /** In Spring's order: the controller's own handlers, and then the advices that apply to it. */
    @Nullable
    Match find(@Nullable HandlerMethod controller, RefusedRequest refused, List<MediaType> accepted) {
        Match match =
                controller == null ? null : findIn(controller.getBeanType(), controller::getBean, refused, accepted);
        Class<?> type = controller == null ? null : AopUtils.getTargetClass(controller.getBean());
        for (ControllerAdviceBean advice : advices.get()) {
            if (match == null && advice.isApplicableToBeanType(type)) {
                match = findIn(requireNonNull(advice.getBeanType()), advice::resolveBean, refused, accepted);
            }
        }
        return match;
    }

    private @Nullable Match findIn(
            Class<?> type, Supplier<Object> bean, RefusedRequest refused, List<MediaType> accepted) {
        ExceptionHandlerMethodResolver resolver = resolvers.computeIfAbsent(type, ExceptionHandlerMethodResolver::new);
        for (MediaType mediaType : accepted) {
            for (Throwable exception : refused.nameable()) {
                // This is the closest match, so if it is a catch-all then no method of the class names the type.
                ExceptionHandlerMappingInfo closest =
                        resolver.resolveExceptionMappingByExceptionType(exception.getClass(), mediaType);
                if (closest != null
                        && closest.getExceptionTypes().stream()
                                .anyMatch(named -> named.isInstance(exception)
                                        && !named.isAssignableFrom(RuntimeException.class))) {
                    return new Match(type, bean.get(), closest, exception);
                }
            }
        }
        return null;
    }
}
