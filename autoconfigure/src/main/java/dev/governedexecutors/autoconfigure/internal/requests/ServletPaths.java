package dev.governedexecutors.autoconfigure.internal.requests;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.MappingMatch;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;
import org.springframework.web.util.UrlPathHelper;

/** Finds the limits of a servlet request, under every reading of its URL that could lead to a controller. */
final class ServletPaths {
    private ServletPaths() {}

    /** Controllers with path patterns take the URL as it was sent. Those with the older matcher take it tidied. */
    static List<Rule.Limit> limitsFor(HttpServletRequest request, RequestRules rules) {
        Rule.Limit asSent = limitAsSent(request, rules);
        if (!isUntidy(request.getRequestURI())) {
            return asSent == null ? List.of() : List.of(asSent);
        }
        String resolved = request.getServletPath() + requireNonNullElse(request.getPathInfo(), "");
        Stream<Rule.@Nullable Limit> tidied = Stream.of(
                        resolved, UrlPathHelper.defaultInstance.getPathWithinApplication(request))
                .map(path -> limitFor(
                        request, PathContainer.parsePath(UriUtils.encodePath(path, StandardCharsets.UTF_8)), rules));
        return Stream.concat(Stream.ofNullable(asSent), tidied)
                .flatMap(Stream::ofNullable)
                .toList();
    }

    private static boolean isUntidy(String uri) {
        return uri.contains("//")
                || uri.contains("/.")
                || uri.indexOf('%') >= 0
                || uri.indexOf(';') >= 0
                || uri.indexOf('\\') >= 0;
    }

    private static Rule.@Nullable Limit limitAsSent(HttpServletRequest request, RequestRules rules) {
        PathContainer path;
        try {
            path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                    .pathWithinApplication();
        } catch (IllegalArgumentException malformed) {
            // The dispatcher cannot read it this way either.
            return null;
        }
        return limitFor(request, path, rules);
    }

    private static Rule.@Nullable Limit limitFor(HttpServletRequest request, PathContainer path, RequestRules rules) {
        // A prefix is so many pairs of a separator and a segment.
        int prefix = request.getHttpServletMapping().getMappingMatch() == MappingMatch.PATH
                ? 2 * StringUtils.countOccurrencesOf(request.getServletPath(), "/")
                : 0;
        return rules.limitFor(
                request.getMethod(),
                path,
                prefix > 0 && prefix < path.elements().size() ? path.subPath(prefix) : null);
    }
}
