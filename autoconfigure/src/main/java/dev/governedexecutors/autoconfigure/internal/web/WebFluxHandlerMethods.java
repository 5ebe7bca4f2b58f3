package dev.governedexecutors.autoconfigure.internal.web;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.method.HandlerMethod;
import reactor.core.publisher.Mono;

/**
 * WebFlux has no hook between a controller's exception and that controller's own {@code @ExceptionHandler} methods. It does
 * ask the {@link HandlerMethod} which class to look in, so these two answer that question.
 */
final class WebFluxHandlerMethods {
    private WebFluxHandlerMethods() {}

    /** Makes an exception come out of WebFlux's adapter unhandled, by failing the search for its handler. */
    static final class Unhandled extends HandlerMethod {
        private volatile boolean failsSearch;

        Unhandled(HandlerMethod controller) {
            super(controller);
        }

        void failSearch(boolean value) {
            failsSearch = value;
        }

        @Override
        public Class<?> getBeanType() {
            if (failsSearch) {
                throw new SearchFailed();
            }
            return super.getBeanType();
        }
    }

    @SuppressWarnings("serial")
    static final class SearchFailed extends RuntimeException {
        SearchFailed() {
            super("The handler for this exception is chosen elsewhere.", null, true, false);
        }

        /** Reactor adds the exception that was being handled to one that its fallback throws. */
        Throwable original() {
            return getSuppressed().length == 0 ? this : getSuppressed()[0];
        }
    }

    /**
     * Has WebFlux's adapter give an exception to the handlers of a chosen class. It looks like the controller's method, but
     * its bean is one whose model attribute throws the exception, so the controller is not called.
     */
    static final class Replay extends HandlerMethod {
        private static final Method NO_CONTROLLER = ClassUtils.getMethod(Rethrower.class, "rethrow");

        private final Class<?> type;
        private final Object bean;

        Replay(@Nullable HandlerMethod controller, Throwable exception, Class<?> type, Object bean) {
            super(new Rethrower(exception), controller == null ? NO_CONTROLLER : controller.getMethod());
            this.type = type;
            this.bean = bean;
        }

        private boolean hasThrown() {
            return super.getBean() instanceof Rethrower rethrower && rethrower.thrown;
        }

        @Override
        public Class<?> getBeanType() {
            return hasThrown() ? type : Rethrower.class;
        }

        @Override
        public Object getBean() {
            return hasThrown() ? bean : super.getBean();
        }

        /** A reactive type, so that WebFlux does not hand this to its blocking executor, which may be the full pool. */
        @Override
        public MethodParameter getReturnType() {
            return hasThrown() ? super.getReturnType() : new MethodParameter(NO_CONTROLLER, -1);
        }
    }

    /** Public for WebFlux, which calls it by reflection. */
    public static final class Rethrower {
        private final Throwable exception;
        private volatile boolean thrown;

        private Rethrower(Throwable exception) {
            this.exception = exception;
        }

        @ModelAttribute
        public Mono<Void> rethrow() throws Throwable {
            thrown = true;
            throw exception;
        }
    }
}
