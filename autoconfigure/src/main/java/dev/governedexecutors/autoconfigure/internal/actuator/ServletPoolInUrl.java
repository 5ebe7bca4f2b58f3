package dev.governedexecutors.autoconfigure.internal.actuator;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** On a servlet server, an operation runs on the thread of its request. */
final class ServletPoolInUrl implements PoolInUrl {

    @Override
    public @Nullable String take(Map<String, Object> arguments) {
        if (!(RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current)) {
            return null;
        }
        List<PathContainer.Element> path =
                PathContainer.parsePath(current.getRequest().getRequestURI()).elements();
        return path.get(path.size() - 1) instanceof PathContainer.PathSegment last ? last.valueToMatch() : null;
    }
}
