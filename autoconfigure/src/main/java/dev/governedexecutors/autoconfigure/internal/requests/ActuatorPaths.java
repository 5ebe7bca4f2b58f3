package dev.governedexecutors.autoconfigure.internal.requests;

import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebServerNamespace;
import org.springframework.core.env.Environment;

/** The paths of Actuator's endpoints and probes on the application's own port. */
record ActuatorPaths(ObjectProvider<PathMappedEndpoints> endpoints, Environment environment) implements ExemptPaths {
    @Override
    public Stream<String> patterns() {
        PathMappedEndpoints mapped = endpoints.getIfAvailable();
        if (mapped == null) {
            return Stream.empty();
        }
        Stream<String> probes =
                mapped.stream().flatMap(endpoint -> endpoint.getAdditionalPaths(WebServerNamespace.SERVER).stream());
        if (ManagementPortType.get(environment) != ManagementPortType.SAME) {
            return probes;
        }
        Stream<String> links = Stream.of(mapped.getBasePath()).filter(base -> base.length() > 1);
        Stream<String> each = mapped.getAllPaths().stream().map(path -> path.endsWith("/") ? path : path + "/**");
        return Stream.of(probes, links, each).flatMap(Function.identity());
    }
}
