package dev.governedexecutors.autoconfigure.internal.requests;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import dev.governedexecutors.autoconfigure.internal.reactive.SubscriptionSlot;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes each request that has a rule an asynchronous call. One such filter goes early, and another goes last, since a filter
 * between them may have changed the path or the method.
 *
 * @param context the application's own; a management port's server has another, and inherits this filter
 */
record WebFluxLimitFilter(RequestRules rules, WebFluxCors cors, ApplicationContext context, int order)
        implements WebFilter, Ordered {
    private static final String POOL = WebFluxLimitFilter.class.getName() + ".pool";

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        Rule.Limit limit = rules.isEmpty() ? null : limitFor(exchange);
        if (limit == null || exchange.getAttributes().put(POOL, limit.pool()) == limit.pool()) {
            return chain.filter(exchange);
        }
        SubscriptionSlot slot =
                new SubscriptionSlot(limit.viewFor(exchange.getRequest().getHeaders()::getFirst));
        AtomicBoolean admitted = new AtomicBoolean();
        return slot.hold(Flux.defer(() -> {
                    admitted.set(true);
                    return serve(exchange, chain, slot);
                }))
                .then()
                .onErrorResume(
                        failure -> !admitted.get(),
                        refusal -> cors.addHeaders(exchange)
                                .then(Mono.defer(() -> exchange.getResponse().isCommitted() || isForbidden(exchange)
                                        ? Mono.empty()
                                        : Mono.error(refusal))));
    }

    private Rule.@Nullable Limit limitFor(ServerWebExchange exchange) {
        ServerHttpRequest request = exchange.getRequest();
        ApplicationContext serving = exchange.getApplicationContext();
        return (serving != null && serving != context) || CorsUtils.isPreFlightRequest(request)
                ? null
                : rules.limitFor(request.getMethod().name(), request.getPath().pathWithinApplication(), null);
    }

    private static boolean isForbidden(ServerWebExchange exchange) {
        return HttpStatus.FORBIDDEN.equals(exchange.getResponse().getStatusCode());
    }

    private static Mono<Void> serve(ServerWebExchange exchange, WebFilterChain chain, SubscriptionSlot slot) {
        exchange.getResponse()
                .beforeCommit(() -> Mono.fromRunnable(() -> {
                    if (isOpenEnded(exchange)) {
                        slot.release(failureOf(exchange));
                    }
                }));
        return chain.filter(exchange)
                .doOnSuccess(nothing -> slot.release(failureOf(exchange)))
                .doOnError(failure ->
                        slot.release(statusFor(failure) < 500 ? null : ServerError.unlessClientLeft(failure)));
    }

    /** The status of an upgrade is set by the server, after WebFlux has committed a response with no body. */
    private static boolean isOpenEnded(ServerWebExchange exchange) {
        String type = exchange.getResponse().getHeaders().getFirst(HttpHeaders.CONTENT_TYPE);
        return type == null
                ? exchange.getRequest().getHeaders().getUpgrade() != null
                : StringUtils.startsWithIgnoreCase(type, MediaType.TEXT_EVENT_STREAM_VALUE);
    }

    private static @Nullable Throwable failureOf(ServerWebExchange exchange) {
        HttpStatusCode status = exchange.getResponse().getStatusCode();
        return ServerError.of(status == null ? 200 : status.value(), exchange.getAttribute(ServingThread.REFUSAL));
    }

    /** The handlers that answer an error come after the filters, and go by these two. */
    private static int statusFor(Throwable failure) {
        if (failure instanceof ErrorResponse answer) {
            return answer.getStatusCode().value();
        }
        ResponseStatus declared = AnnotatedElementUtils.findMergedAnnotation(failure.getClass(), ResponseStatus.class);
        return declared == null ? 500 : declared.code().value();
    }

    @Override
    public int getOrder() {
        return order;
    }
}
