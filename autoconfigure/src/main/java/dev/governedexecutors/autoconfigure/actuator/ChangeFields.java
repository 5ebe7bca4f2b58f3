package dev.governedexecutors.autoconfigure.actuator;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/** Hands a POST's fields to {@link ExecutorsWebExtension} as one map. Actuator would drop those that it has no parameter for. */
final class ChangeFields implements OperationInvokerAdvisor {
    // The parameters of ExecutorsWebExtension.change.
    private static final String POOL = "selectedPool";
    private static final String FIELDS = "fields";

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (type != OperationType.WRITE || !endpoint.equals(EndpointId.of(ExecutorsEndpoint.ID))) {
            return invoker;
        }
        return request -> {
            Map<String, Object> fields = new LinkedHashMap<>(request.getArguments());
            Object pool = fields.remove(POOL);
            return invoker.invoke(
                    new InvocationContext(SecurityContext.NONE, Map.of(POOL, String.valueOf(pool), FIELDS, fields)));
        };
    }
}
