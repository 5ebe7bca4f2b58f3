package dev.governedexecutors.autoconfigure.internal.requests;

import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.reactive.CorsWebFilter;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gives a refused request the CORS headers that its route would have had, without which a browser hides the 503. */
final class WebFluxCors {
    private static final Logger log = LoggerFactory.getLogger(WebFluxCors.class);

    private final Supplier<List<CorsWebFilter>> filters;
    private final Supplier<List<HandlerMapping>> mappings;
    private final ObjectProvider<SecurityFilters> security;

    /** The filters that Spring Security would apply to a request. */
    interface SecurityFilters {
        Flux<WebFilter> of(ServerWebExchange exchange);
    }

    WebFluxCors(ListableBeanFactory beans) {
        this.filters = SingletonSupplier.of(
                () -> beans.getBeanProvider(CorsWebFilter.class).orderedStream().toList());
        this.mappings = SingletonSupplier.of(() ->
                beans.getBeanProvider(HandlerMapping.class).orderedStream().toList());
        this.security = beans.getBeanProvider(SecurityFilters.class);
    }

    Mono<Void> addHeaders(ServerWebExchange exchange) {
        if (exchange.getRequest().getHeaders().getOrigin() == null) {
            return Mono.empty();
        }
        return Flux.fromStream(security::stream)
                .concatMap(chain -> chain.of(exchange))
                .ofType(CorsWebFilter.class)
                .concatWith(Flux.fromIterable(filters.get()))
                .concatMap(filter -> filter.filter(exchange, same -> Mono.empty()))
                // A mapping adds the headers as it finds the handler.
                .thenMany(Flux.fromIterable(mappings.get()).concatMap(mapping -> mapping.getHandler(exchange)))
                .next()
                .doOnError(noRoute -> log.debug("A refused request gets no CORS headers.", noRoute))
                .onErrorComplete()
                .then();
    }
}
