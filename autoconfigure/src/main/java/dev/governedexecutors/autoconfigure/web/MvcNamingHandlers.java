package dev.governedexecutors.autoconfigure.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.MessageSource;
import org.springframework.http.MediaType;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/** The application's {@code @ExceptionHandler} methods, called as it configured them, less those that miss a refusal's type. */
final class MvcNamingHandlers extends ExceptionHandlerExceptionResolver {
    private final List<ControllerAdviceBean> advices;
    private final MessageSource messages;
    private final Map<Class<?>, HandlerLookup> lookups = new ConcurrentHashMap<>();

    MvcNamingHandlers(ExceptionHandlerExceptionResolver configured, MessageSource messages) {
        this.advices = List.copyOf(configured.getExceptionHandlerAdviceCache().keySet());
        this.messages = messages;
        setArgumentResolvers(requireNonNull(configured.getArgumentResolvers()).getResolvers());
        setReturnValueHandlers(
                requireNonNull(configured.getReturnValueHandlers()).getHandlers());
        setContentNegotiationManager(configured.getContentNegotiationManager());
    }

    /** Null if no method names the refusal's type, or if the one that does threw. */
    @Nullable
    ModelAndView invoke(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        return doResolveException(request, response, handler, failure);
    }

    @Override
    protected @Nullable ServletInvocableHandlerMethod getExceptionHandlerMethod(
            @Nullable HandlerMethod handler, Exception failure, ServletWebRequest request) {
        Class<?> controller = null;
        if (handler != null) {
            controller = handler.getBeanType();
            ServletInvocableHandlerMethod local = find(controller, handler::getBean, failure, request);
            if (local != null) {
                return local;
            }
            if (Proxy.isProxyClass(controller)) {
                controller = AopUtils.getTargetClass(handler.getBean());
            }
        }
        for (ControllerAdviceBean advice : advices) {
            if (advice.isApplicableToBeanType(controller)) {
                ServletInvocableHandlerMethod advised =
                        find(requireNonNull(advice.getBeanType()), advice::resolveBean, failure, request);
                if (advised != null) {
                    return advised;
                }
            }
        }
        return null;
    }

    private @Nullable ServletInvocableHandlerMethod find(
            Class<?> type, Supplier<Object> bean, Exception failure, ServletWebRequest request) {
        HandlerLookup lookup = lookups.computeIfAbsent(type, HandlerLookup::new);
        for (MediaType accepted : accepted(request)) {
            ExceptionHandlerMappingInfo found = lookup.resolveExceptionMapping(failure, accepted);
            if (found != null) {
                if (!found.getProducibleTypes().isEmpty()) {
                    request.getRequest()
                            .setAttribute(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE, found.getProducibleTypes());
                }
                return new ServletInvocableHandlerMethod(bean.get(), found.getHandlerMethod(), messages);
            }
        }
        return null;
    }

    private List<MediaType> accepted(ServletWebRequest request) {
        try {
            return getContentNegotiationManager().resolveMediaTypes(request);
        } catch (HttpMediaTypeNotAcceptableException malformed) {
            return List.of(MediaType.ALL);
        }
    }
}
