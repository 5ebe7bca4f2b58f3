package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.HandlerMapping;

/** Notes each request for as long as it holds its thread. */
final class ObservingFilter implements Filter {
    private final Requests requests;

    ObservingFilter(Requests requests) {
        this.requests = requests;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Requests.Serving serving = new InServlet(request);
        try {
            requests.begin(serving);
            chain.doFilter(request, response);
        } finally {
            requests.end(serving);
        }
    }

    private static final class InServlet extends Requests.Serving {
        private final ServletRequest request;

        InServlet(ServletRequest request) {
            this.request = request;
        }

        @Override
        @Nullable
        String route() {
            return text(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        }

        @Override
        @Nullable
        String pool() {
            return text(ServingThread.POOL);
        }

        private @Nullable String text(String attribute) {
            try {
                return request.getAttribute(attribute) instanceof String text ? text : null;
            } catch (RuntimeException justEnded) {
                return null;
            }
        }
    }
}
