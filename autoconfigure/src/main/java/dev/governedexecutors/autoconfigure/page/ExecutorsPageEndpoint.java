package dev.governedexecutors.autoconfigure.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;

/**
 * Serves the live page. It holds no figures: the browser reads them from the {@code executors} endpoint, so whatever
 * guards that one guards them here too. Public so that security rules can name it: {@code EndpointRequest.to(...)}.
 */
@WebEndpoint(id = ExecutorsPageEndpoint.ID)
public class ExecutorsPageEndpoint {
    static final String ID = "executorsui";

    private final PageFile file;

    // Looked up late, because Actuator builds it from the endpoints, this one included.
    private final ObjectProvider<PathMappedEndpoints> paths;

    ExecutorsPageEndpoint(PageFile file, ObjectProvider<PathMappedEndpoints> paths) {
        this.file = file;
        this.paths = paths;
    }

    /** The page. Its links are relative, so they hold under any base path, context path, port or proxy prefix. */
    @ReadOperation(produces = "text/html")
    public WebEndpointResponse<String> page() {
        PathMappedEndpoints exposed = paths.getObject();
        String[] own = segments(requireNonNull(exposed.getRootPath(EndpointId.of(ID))));
        String data = exposed.getRootPath(EndpointId.of("executors"));
        String base = "./" + "../".repeat(own.length - 1);
        return text(
                "html",
                file.markup(base + String.join("/", own), data == null ? "" : base + String.join("/", segments(data))));
    }

    /** The page's {@code style} or {@code script}. */
    @ReadOperation(produces = {"text/css", "text/javascript"})
    public WebEndpointResponse<String> part(@Selector String part) {
        return switch (part) {
            case "style" -> text("css", file.style());
            case "script" -> text("javascript", file.script());
            default -> new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
        };
    }

    private static String[] segments(String path) {
        return StringUtils.tokenizeToStringArray(path, "/");
    }

    private static WebEndpointResponse<String> text(String subtype, String body) {
        return new WebEndpointResponse<>(body, new MimeType("text", subtype, UTF_8));
    }
}
