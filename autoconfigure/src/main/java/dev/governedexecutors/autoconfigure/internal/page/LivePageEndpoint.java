package dev.governedexecutors.autoconfigure.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.governedexecutors.autoconfigure.page.ExecutorsPageEndpoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;

/** The operations of the {@code executorsui} endpoint. */
class LivePageEndpoint extends ExecutorsPageEndpoint {
    private final PageFiles files;

    // Looked up late, because Actuator builds it from the endpoints, this one included.
    private final ObjectProvider<PathMappedEndpoints> paths;

    LivePageEndpoint(PageFiles files, ObjectProvider<PathMappedEndpoints> paths) {
        this.files = files;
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
                files.markup(
                        base + String.join("/", own), data == null ? "" : base + String.join("/", segments(data))));
    }

    /** The page's {@code style} or {@code script}. */
    @ReadOperation(produces = {"text/css", "text/javascript"})
    public WebEndpointResponse<String> part(@Selector String part) {
        return switch (part) {
            case "style" -> text("css", files.style());
            case "script" -> text("javascript", files.script());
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
