package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.autoconfigure.internal.pools.RequestDeadlines;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.web.filter.OncePerRequestFilter;

/** Gives each thread that serves a request, its async dispatches included, that request's deadlines. */
final class ServletDeadlineFilter extends OncePerRequestFilter implements Ordered {
    private final RequestDeadlines deadlines;

    ServletDeadlineFilter(RequestDeadlines deadlines) {
        this.deadlines = deadlines;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        RequestDeadlines.Arrival arrival =
                request.getAttribute(RequestDeadlines.ATTRIBUTE) instanceof RequestDeadlines.Arrival known
                        ? known
                        : deadlines.arrive(request::getHeader);
        request.setAttribute(RequestDeadlines.ATTRIBUTE, arrival);
        RequestDeadlines.Arrival before = RequestDeadlines.swap(arrival);
        try {
            chain.doFilter(request, response);
        } finally {
            RequestDeadlines.swap(before);
        }
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return !deadlines.inUse();
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
