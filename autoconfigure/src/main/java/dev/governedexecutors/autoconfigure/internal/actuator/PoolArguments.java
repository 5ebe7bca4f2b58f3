package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/**
 * Makes the arguments of the operations in {@link ExecutorsWebExtension} that concern one pool. The pool is the one in
 * the URL. A POST's fields arrive as one map, since Actuator would drop those that it has no parameter for.
 */
final class PoolArguments implements OperationInvokerAdvisor {
    // The names of those operations' parameters.
    private static final String POOL = "selectedPool";
    private static final String FIELDS = "fields";

    private final PoolInUrl url;

    PoolArguments(PoolInUrl url) {
        this.url = url;
    }

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (!endpoint.equals(EndpointId.of(ExecutorsEndpoint.ID))
                || parameters.stream().noneMatch(parameter -> POOL.equals(parameter.getName()))) {
            return invoker;
        }
        return request -> {
            Map<String, Object> fields = new LinkedHashMap<>(request.getArguments());
            String pool = url.take(fields);
            if (pool == null) {
                return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
            }
            // Another value came from the client, and stays to be refused like any unknown field.
            fields.remove(POOL, pool);
            SecurityContext security = request.resolveArgument(SecurityContext.class);
            return invoker.invoke(new InvocationContext(
                    security == null ? SecurityContext.NONE : security, Map.of(POOL, pool, FIELDS, fields)));
        };
    }
}
