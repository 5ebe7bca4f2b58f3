package dev.governedexecutors.autoconfigure.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * On WebFlux, an operation sees nothing of its request but the arguments. So this filter adds the pool's name to them,
 * as a query parameter whose own name no client can know.
 */
final class WebFluxPoolInUrl implements PoolInUrl, WebFilter {
    private static final String POOL = "pool";

    private final String parameter = UUID.randomUUID().toString();
    private final Supplier<PathPattern> onePool;

    /** The paths are looked up late, because Actuator builds them from the endpoints, which need this. */
    WebFluxPoolInUrl(ObjectProvider<PathMappedEndpoints> paths) {
        this.onePool = SingletonSupplier.of(() -> PathPatternParser.defaultInstance.parse(
                paths.getObject().getPath(EndpointId.of(ExecutorsEndpoint.ID)) + "/{" + POOL + "}"));
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        PathPattern.PathMatchInfo match =
                onePool.get().matchAndExtract(request.getPath().pathWithinApplication());
        if (match == null) {
            return chain.filter(exchange);
        }
        String pool = match.getUriVariables().getOrDefault(POOL, "");
        URI marked = URI.create(UriComponentsBuilder.fromUri(request.getURI())
                .queryParam(parameter, UriUtils.encode(pool, UTF_8))
                .build()
                .toUriString());
        return chain.filter(
                exchange.mutate().request(changed -> changed.uri(marked)).build());
    }

    @Override
    public @Nullable String take(Map<String, Object> arguments) {
        return arguments.remove(parameter) instanceof String pool ? pool : null;
    }
}
