package dev.governedexecutors.autoconfigure.actuator;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.settings.RequestedChange;
import dev.governedexecutors.autoconfigure.settings.WrongSettingsException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.core.env.Environment;

/** What differs over HTTP: a list that is cheap to poll, and a POST that changes a running pool. */
@EndpointWebExtension(endpoint = ExecutorsEndpoint.class)
class ExecutorsWebExtension {
    private static final int FORBIDDEN = 403;

    private final PoolListing listing = new PoolListing();
    private final ExecutorsEndpoint endpoint;
    private final GovernedExecutors executors;
    private final Environment environment;
    // Not a condition on the bean, which AOT processing would fix at build time.
    private final boolean writable;

    ExecutorsWebExtension(
            ExecutorsEndpoint endpoint, GovernedExecutors executors, Environment environment, boolean writable) {
        this.endpoint = endpoint;
        this.executors = executors;
        this.environment = environment;
        this.writable = writable;
    }

    @ReadOperation
    public byte[] pools() {
        return listing.write(executors.pools(), endpoint.others());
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
            pool.reconfigure(RequestedChange.read(pool.name(), fields, environment));
        } catch (WrongSettingsException | IllegalArgumentException wrong) {
            return refusal(WebEndpointResponse.STATUS_BAD_REQUEST, Objects.toString(wrong.getMessage()));
        }
        return new WebEndpointResponse<>(endpoint.detail(selectedPool, security));
    }

    private static WebEndpointResponse<Map<String, Object>> refusal(int status, String reason) {
        return new WebEndpointResponse<>(new Fields().and("reason", reason), status);
    }
}
