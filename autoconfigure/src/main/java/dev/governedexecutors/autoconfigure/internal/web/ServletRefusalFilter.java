package dev.governedexecutors.autoconfigure.internal.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.ModelAndView;

/** Answers a refusal that MVC never sees, because a filter or another servlet threw it. */
final class ServletRefusalFilter extends OncePerRequestFilter implements Ordered {
    private final MvcRefusalResolver resolver;

    ServletRefusalFilter(MvcRefusalResolver resolver) {
        this.resolver = resolver;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            chain.doFilter(request, response);
        } catch (ServletException | IOException | RuntimeException failure) {
            RefusedRequest refused = RefusedRequest.in(failure);
            if (refused == null || response.isCommitted()) {
                throw failure;
            }
            response.resetBuffer();
            ModelAndView answer = resolver.resolveException(request, response, null, failure);
            if (answer != null && !answer.isEmpty()) {
                // The application's handler chose a view, and only the dispatcher servlet can render one.
                MvcRefusalResolver.answer(refused, response);
            }
        }
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }

    /** Just inside Boot's observation filter, so that {@code http.server.requests} has the status that was sent. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 2;
    }
}
