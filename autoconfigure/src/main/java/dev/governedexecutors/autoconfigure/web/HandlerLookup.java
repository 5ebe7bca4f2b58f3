package dev.governedexecutors.autoconfigure.web;

import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;

/**
 * Picks among one class's {@code @ExceptionHandler} methods as Spring does, except that a refusal goes only to a method
 * that names its type.
 */
final class HandlerLookup extends ExceptionHandlerMethodResolver {

    HandlerLookup(Class<?> controllerOrAdvice) {
        super(controllerOrAdvice);
    }

    @Override
    public @Nullable ExceptionHandlerMappingInfo resolveExceptionMapping(Throwable failure, MediaType mediaType) {
        RefusedRequest refused = RefusedRequest.in(failure);
        if (refused == null) {
            return super.resolveExceptionMapping(failure, mediaType);
        }
        for (Throwable candidate : refused.nameable()) {
            // This is the closest match, so if it is a catch-all then no method of the class names the type.
            ExceptionHandlerMappingInfo closest =
                    resolveExceptionMappingByExceptionType(candidate.getClass(), mediaType);
            if (closest != null && names(closest, candidate)) {
                return closest;
            }
        }
        return null;
    }

    private static boolean names(ExceptionHandlerMappingInfo handler, Throwable exception) {
        return handler.getExceptionTypes().stream()
                .anyMatch(type -> type.isInstance(exception) && !type.isAssignableFrom(RuntimeException.class));
    }
}
