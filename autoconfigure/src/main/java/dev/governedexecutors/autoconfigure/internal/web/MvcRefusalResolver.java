package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.handler.HandlerExceptionResolverComposite;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;

/** Takes a refusal before MVC's own resolvers do: to a handler that names its type, or else to a 503. */
final class MvcRefusalResolver implements HandlerExceptionResolver, Ordered {
    private static final Logger log = LoggerFactory.getLogger(MvcRefusalResolver.class);

    private final Supplier<List<MvcNamingHandlers>> applicationHandlers;

    MvcRefusalResolver(ApplicationContext context) {
        NamingHandlers naming = new NamingHandlers(context);
        // Looked up on first use: the filter needs this bean long before MVC's are ready.
        this.applicationHandlers = SingletonSupplier.of(() -> context.getBeanProvider(HandlerExceptionResolver.class)
                .orderedStream()
                .flatMap(resolver -> resolver instanceof HandlerExceptionResolverComposite composite
                        ? composite.getExceptionResolvers().stream()
                        : Stream.of(resolver))
                .filter(ExceptionHandlerExceptionResolver.class::isInstance)
                .map(resolver -> new MvcNamingHandlers((ExceptionHandlerExceptionResolver) resolver, naming, context))
                .toList());
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        RefusedRequest refused = RefusedRequest.in(failure);
        if (refused == null) {
            return null;
        }
        request.setAttribute(ServingThread.REFUSAL, failure);
        for (MvcNamingHandlers handlers : applicationHandlers.get()) {
            ModelAndView answer = handlers.invoke(request, response, handler, failure);
            if (answer != null) {
                return answer;
            }
        }
        if (response.isCommitted()) {
            return null;
        }
        answer(refused, response);
        return new ModelAndView();
    }

    /** Keeps the headers that do not describe the body, such as those for CORS and security. */
    static void answer(RefusedRequest refused, HttpServletResponse response) {
        response.resetBuffer();
        response.setStatus(RefusedRequest.STATUS.value());
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, null);
        refused.headers().forEach(response::setHeader);
        try {
            try {
                response.getOutputStream().write(refused.body());
            } catch (IllegalStateException writerInUse) {
                response.getWriter().write(new String(refused.body(), StandardCharsets.UTF_8));
            }
        } catch (IOException gone) {
            log.debug("The client left before it was told to retry.", gone);
        }
    }

    @Override
    public int getOrder() {
        return -100;
    }
}
