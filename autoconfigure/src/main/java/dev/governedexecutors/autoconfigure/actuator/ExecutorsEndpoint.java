package dev.governedexecutors.autoconfigure.actuator;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;

/** Shows the pools, over HTTP and JMX. Public so that security rules can name it: {@code EndpointRequest.to(...)}. */
@Endpoint(id = ExecutorsEndpoint.ID)
public abstract class ExecutorsEndpoint {
    /** The endpoint's name in URLs and settings. */
    public static final String ID = "executors";

    /** For the starter. */
    protected ExecutorsEndpoint() {}

    /** Every pool's figures, in order of name, and the executors that are not governed. */
    public abstract Map<String, Object> pools();

    /** One pool's figures, settings, running tasks and last failure; null, which is a 404, if there is no such pool. */
    public abstract @Nullable Map<String, Object> pool(String name);
}
