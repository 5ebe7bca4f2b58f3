package dev.governedexecutors.autoconfigure.internal.web;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import dev.governedexecutors.autoconfigure.internal.web.WebFluxHandlerMethods.Replay;
import dev.governedexecutors.autoconfigure.internal.web.WebFluxHandlerMethods.SearchFailed;
import dev.governedexecutors.autoconfigure.internal.web.WebFluxHandlerMethods.Unhandled;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.accept.HeaderContentTypeResolver;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.NotAcceptableStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Takes a refusal before a WebFlux application's own handlers do: to one that names its type, or else to a 503. It stands in
 * front of WebFlux's adapter for controllers, and of its error handlers for what functional routes and filters throw.
 */
final class WebFluxRefusalHandler implements HandlerAdapter, DispatchExceptionHandler, WebExceptionHandler, Ordered {
    private final NamingHandlers naming;
    private final Supplier<Optional<RequestMappingHandlerAdapter>> springs;
    private final Supplier<List<HandlerResultHandler>> writers;

    WebFluxRefusalHandler(ApplicationContext context) {
        this.naming = new NamingHandlers(context);
        this.springs = SingletonSupplier.of(() -> context.getBeanProvider(RequestMappingHandlerAdapter.class)
                .orderedStream()
                .findFirst());
        this.writers = SingletonSupplier.of(() -> context.getBeanProvider(HandlerResultHandler.class)
                .orderedStream()
                .toList());
    }

    @Override
    public boolean supports(Object handler) {
        return springs.get().filter(adapter -> adapter.supports(handler)).isPresent();
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        HandlerMethod controller = (HandlerMethod) handler;
        Unhandled method = new Unhandled(controller);
        Mono<HandlerResult> invocation = springs.get().orElseThrow().handle(exchange, method);
        method.failSearch(true);
        return invocation
                .doOnNext(result -> {
                    method.failSearch(false);
                    // For a result that fails later, such as a future.
                    DispatchExceptionHandler usual = requireNonNull(result.getExceptionHandler());
                    result.setExceptionHandler((same, failure) ->
                            resolve(exchange, controller, failure, () -> usual.handleError(same, failure)));
                })
                .onErrorResume(failure -> failure instanceof SearchFailed unhandled
                        ? resolve(
                                exchange,
                                controller,
                                unhandled.original(),
                                () -> replay(
                                        exchange,
                                        new Replay(
                                                controller,
                                                unhandled.original(),
                                                controller.getBeanType(),
                                                controller.getBean())))
                        : resolve(exchange, controller, failure, () -> Mono.error(failure)));
    }

    @Override
    public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable failure) {
        return resolve(exchange, null, failure, () -> Mono.error(failure));
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        return handleError(exchange, failure)
                .flatMap(result -> Flux.fromIterable(writers.get())
                        .filter(writer -> writer.supports(result))
                        .next()
                        .single()
                        .flatMap(writer -> writer.handleResult(exchange, result)));
    }

    /** Empty once the 503 has been sent. */
    private Mono<HandlerResult> resolve(
            ServerWebExchange exchange,
            @Nullable HandlerMethod controller,
            Throwable failure,
            Supplier<Mono<HandlerResult>> otherwise) {
        RefusedRequest refused = RefusedRequest.in(failure);
        if (refused == null || exchange.getResponse().isCommitted()) {
            return otherwise.get();
        }
        exchange.getAttributes().put(ServingThread.REFUSAL, failure);
        NamingHandlers.Match match =
                springs.get().isEmpty() ? null : naming.find(controller, refused, accepted(exchange));
        Mono<HandlerResult> unavailable =
                Mono.defer(() -> answer(refused, exchange.getResponse())).then(Mono.empty());
        return match == null
                ? unavailable
                : replay(exchange, new Replay(controller, match.exception(), match.type(), match.bean()))
                        .onErrorResume(
                                thrown -> exchange.getResponse().isCommitted() ? Mono.error(thrown) : unavailable);
    }

    private Mono<HandlerResult> replay(ServerWebExchange exchange, Replay method) {
        return springs.get().orElseThrow().handle(exchange, method);
    }

    private static List<MediaType> accepted(ServerWebExchange exchange) {
        try {
            return new HeaderContentTypeResolver().resolveMediaTypes(exchange);
        } catch (NotAcceptableStatusException malformed) {
            return List.of(MediaType.ALL);
        }
    }

    private static Mono<Void> answer(RefusedRequest refused, ServerHttpResponse response) {
        response.setStatusCode(RefusedRequest.STATUS);
        response.getHeaders().clearContentHeaders();
        refused.headers().forEach(response.getHeaders()::set);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(refused.body())));
    }

    /** Ahead of WebFlux's adapters, of Boot's error handler at -1, and of the -2 that applications give their own. */
    @Override
    public int getOrder() {
        return -100;
    }

    /** Lets a native image call {@link WebFluxHandlerMethods.Rethrower}. */
    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.reflection()
                    .registerType(WebFluxHandlerMethods.Rethrower.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
