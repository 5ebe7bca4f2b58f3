package dev.governedexecutors.autoconfigure.page;

import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * Serves the live page. It holds no figures: the browser reads them from the {@code executors} endpoint, so whatever
 * guards that one guards them here too. Public so that security rules can name it: {@code EndpointRequest.to(...)}.
 */
@WebEndpoint(id = ExecutorsPageEndpoint.ID)
public abstract class ExecutorsPageEndpoint {
    /** The endpoint's name in URLs and settings. */
    public static final String ID = "executorsui";

    /** For the starter. */
    protected ExecutorsPageEndpoint() {}
}
