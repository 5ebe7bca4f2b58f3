package dev.governedexecutors.autoconfigure.internal.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.MessageSource;
import org.springframework.http.MediaType;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.context.request.ServletWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/** Calls the handler that names a refusal's type, with the arguments and return values that the application configured. */
final class MvcNamingHandlers extends ExceptionHandlerExceptionResolver {
    private final NamingHandlers handlers;
    private final MessageSource messages;

    MvcNamingHandlers(ExceptionHandlerExceptionResolver configured, NamingHandlers handlers, MessageSource messages) {
        this.handlers = handlers;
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
            @Nullable HandlerMethod controller, Exception failure, ServletWebRequest request) {
        NamingHandlers.Match match =
                handlers.find(controller, requireNonNull(RefusedRequest.in(failure)), accepted(request));
        if (match == null) {
            return null;
        }
        if (!match.handler().getProducibleTypes().isEmpty()) {
            request.getRequest()
                    .setAttribute(
                            HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE,
                            match.handler().getProducibleTypes());
        }
        return new ServletInvocableHandlerMethod(match.bean(), match.handler().getHandlerMethod(), messages);
    }

    private List<MediaType> accepted(ServletWebRequest request) {
        try {
            return getContentNegotiationManager().resolveMediaTypes(request);
        } catch (HttpMediaTypeNotAcceptableException malformed) {
            return List.of(MediaType.ALL);
        }
    }
}
