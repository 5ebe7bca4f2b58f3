package dev.governedexecutors.autoconfigure.web;

import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers a refusal that nothing else in a WebFlux application took: by an advice that names its type, or with 503. */
final class WebFluxRefusalHandler implements WebExceptionHandler, Ordered {
    private final Supplier<List<RequestMappingHandlerAdapter>> adapters;
    private final Supplier<List<HandlerResultHandler>> writers;

    WebFluxRefusalHandler(
            ObjectProvider<RequestMappingHandlerAdapter> adapters, ObjectProvider<HandlerResultHandler> writers) {
        this.adapters = SingletonSupplier.of(() -> adapters.orderedStream().toList());
        this.writers = SingletonSupplier.of(() -> writers.orderedStream().toList());
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        RefusedRequest refused = RefusedRequest.in(failure);
        if (refused == null || exchange.getResponse().isCommitted()) {
            return Mono.error(failure);
        }
        // WebFlux does not ask the advices about a failure in a web filter, or in a functional route's body.
        return Flux.fromIterable(adapters.get())
                .next()
                .switchIfEmpty(Mono.error(failure))
                .flatMap(adapter -> adapter.handleError(exchange, failure))
                .flatMap(result -> write(exchange, result))
                .onErrorResume(unhandled -> exchange.getResponse().isCommitted()
                        ? Mono.error(unhandled)
                        : answer(refused, exchange.getResponse()));
    }

    private Mono<Void> write(ServerWebExchange exchange, HandlerResult result) {
        return Flux.fromIterable(writers.get())
                .filter(writer -> writer.supports(result))
                .next()
                .single()
                .flatMap(writer -> writer.handleResult(exchange, result));
    }

    private static Mono<Void> answer(RefusedRequest refused, ServerHttpResponse response) {
        response.setStatusCode(RefusedRequest.STATUS);
        response.getHeaders().clearContentHeaders();
        refused.headers().forEach(response.getHeaders()::set);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(refused.body())));
    }

    /** Ahead of Boot's error handler at -1, and of the -2 that applications give their own. */
    @Override
    public int getOrder() {
        return -100;
    }
}
