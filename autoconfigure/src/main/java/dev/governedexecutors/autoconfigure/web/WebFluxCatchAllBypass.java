package dev.governedexecutors.autoconfigure.web;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.BeansException;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.reactive.result.method.RequestMappingInfoHandlerMapping;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/**
 * Keeps refusals away from a WebFlux application's catch-all handlers. WebFlux has no hook between a controller's
 * exception and that controller's own handlers, so this puts a {@link HandlerLookup} for each controller and advice
 * into its two private caches. That happens before the server starts, and other exceptions resolve as before.
 */
final class WebFluxCatchAllBypass implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(WebFluxCatchAllBypass.class);
    private static final String RESOLVER = "methodResolver";
    private static final String CONTROLLERS = "exceptionHandlerCache";
    private static final String ADVICES = "exceptionHandlerAdviceCache";

    private final ListableBeanFactory beans;

    WebFluxCatchAllBypass(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeanProvider(RequestMappingHandlerAdapter.class).forEach(this::install);
    }

    private void install(RequestMappingHandlerAdapter adapter) {
        Map<ControllerAdviceBean, ExceptionHandlerMethodResolver> advices;
        Map<Class<?>, ExceptionHandlerMethodResolver> controllers;
        try {
            advices = cache(adapter, ADVICES);
            controllers = cache(adapter, CONTROLLERS);
        } catch (BeansException moved) {
            log.warn(
                    "On this version of WebFlux, an @ExceptionHandler for Exception also takes a pool's refusals,"
                            + " which then are not a 503. Add one for RejectedExecutionException beside it.",
                    moved);
            return;
        }
        advices.replaceAll((advice, springs) -> new HandlerLookup(requireNonNull(advice.getBeanType())));
        beans.getBeanProvider(RequestMappingInfoHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .map(HandlerMethod::getBeanType)
                .distinct()
                .forEach(controller -> controllers.put(controller, new HandlerLookup(controller)));
    }

    @SuppressWarnings("unchecked")
    private static <K> Map<K, ExceptionHandlerMethodResolver> cache(RequestMappingHandlerAdapter adapter, String name) {
        return (Map<K, ExceptionHandlerMethodResolver>)
                requireNonNull(new DirectFieldAccessor(adapter).getPropertyValue(RESOLVER + "." + name));
    }

    /** Lets a native image read those fields. */
    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            String resolver = RequestMappingHandlerAdapter.class.getPackageName() + ".ControllerMethodResolver";
            hints.reflection()
                    .registerType(RequestMappingHandlerAdapter.class, type -> type.withField(RESOLVER))
                    .registerType(
                            TypeReference.of(resolver),
                            type -> type.withField(CONTROLLERS).withField(ADVICES));
        }
    }
}
