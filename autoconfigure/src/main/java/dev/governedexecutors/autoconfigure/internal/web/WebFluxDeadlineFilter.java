package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.autoconfigure.internal.pools.RequestDeadlines;
import java.security.Principal;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Serves a request within its deadlines. One goes first, to note the arrival, and one last, since a filter between them
 * may have moved to another thread.
 */
record WebFluxDeadlineFilter(RequestDeadlines deadlines, int order) implements WebFilter, Ordered {

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!deadlines.inUse()) {
            return chain.filter(exchange);
        }
        DeadlineScope scope = new DeadlineScope((RequestDeadlines.Arrival) exchange.getAttributes()
                .computeIfAbsent(
                        RequestDeadlines.ATTRIBUTE,
                        unused -> deadlines.arrive(exchange.getRequest().getHeaders()::getFirst)));
        Mono<Void> rest = Mono.defer(() -> chain.filter(new ScopedExchange(exchange, scope)));
        return Mono.fromDirect(subscriber -> scope.run(() -> rest.subscribe(subscriber)));
    }

    @Override
    public int getOrder() {
        return order;
    }

    /** All that WebFlux may wait for before it calls a controller; the call then comes from that signal. */
    private static final class ScopedExchange extends ServerWebExchangeDecorator {
        private final DeadlineScope scope;
        private final ServerHttpRequest request;

        ScopedExchange(ServerWebExchange exchange, DeadlineScope scope) {
            super(exchange);
            this.scope = scope;
            this.request = new ServerHttpRequestDecorator(exchange.getRequest()) {
                @Override
                public Flux<DataBuffer> getBody() {
                    return Flux.from(scope.signalsOf(super.getBody()));
                }
            };
        }

        @Override
        public ServerHttpRequest getRequest() {
            return request;
        }

        @Override
        public Mono<MultiValueMap<String, String>> getFormData() {
            return Mono.fromDirect(scope.signalsOf(super.getFormData()));
        }

        @Override
        public Mono<MultiValueMap<String, Part>> getMultipartData() {
            return Mono.fromDirect(scope.signalsOf(super.getMultipartData()));
        }

        @Override
        public Mono<WebSession> getSession() {
            return Mono.fromDirect(scope.signalsOf(super.getSession()));
        }

        @Override
        public <T extends Principal> Mono<T> getPrincipal() {
            return Mono.fromDirect(scope.signalsOf(super.<T>getPrincipal()));
        }
    }
}
