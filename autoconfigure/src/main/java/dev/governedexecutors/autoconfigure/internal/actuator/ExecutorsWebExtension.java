package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import dev.governedexecutors.autoconfigure.internal.settings.RequestedChange;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** What differs over HTTP: the URL alone names the pool, and a POST changes a running pool. */
@EndpointWebExtension(endpoint = ExecutorsEndpoint.class)
class ExecutorsWebExtension {
    private static final int FORBIDDEN = 403;

    private final PoolsEndpoint endpoint;
    private final GovernedExecutors executors;
    // Not a condition on the bean, which AOT processing would fix at build time.
    private final boolean writable;

    ExecutorsWebExtension(PoolsEndpoint endpoint, GovernedExecutors executors, boolean writable) {
        this.endpoint = endpoint;
        this.executors = executors;
        this.writable = writable;
    }

    /** {@link PoolArguments} makes the arguments. */
    @ReadOperation
    public @Nullable Map<String, Object> pool(@Selector String selectedPool, SecurityContext security) {
        return endpoint.detail(selectedPool, security);
    }

    /** {@link PoolArguments} makes the arguments. */
    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> change(
            @Selector String selectedPool, Map<String, Object> fields, SecurityContext security) {
        if (!writable) {
            return refusal(
                    FORBIDDEN, "The endpoint is read-only. Set executors.endpoint.writable=true to change pools.");
        }
        GovernedExecutor pool = executors.find(selectedPool).orElse(null);
        if (pool == null) {
            return refusal(WebEndpointResponse.STATUS_NOT_FOUND, "There is no pool of that name.");
        }
        try {
            pool.reconfigure(RequestedChange.read(pool.name(), fields));
        } catch (WrongSettingsException | IllegalArgumentException wrong) {
            return refusal(WebEndpointResponse.STATUS_BAD_REQUEST, Objects.toString(wrong.getMessage()));
        }
        return new WebEndpointResponse<>(endpoint.detail(selectedPool, security));
    }

    private static WebEndpointResponse<Map<String, Object>> refusal(int status, String reason) {
        return new WebEndpointResponse<>(new Fields().and("reason", reason), status);
    }
}
