package dev.governedexecutors.autoconfigure.internal.requests;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.autoconfigure.internal.pools.ServingThread;
import dev.governedexecutors.spi.Permit;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.web.cors.CorsUtils;

/**
 * Makes each request that has a rule a call. One such filter goes early, so that a refused request costs little. Another
 * goes last, since a filter between them or a forward may have changed the path or the method.
 */
final class ServletLimitFilter implements Filter {
    private static final String MATCHED = ServletLimitFilter.class.getName() + ".matched";

    private final RequestRules rules;
    private final ServletCors cors;

    /** What the rules were last matched against. */
    private record Matched(String method, String uri) {}

    ServletLimitFilter(RequestRules rules, ServletCors cors) {
        this.rules = rules;
        this.cors = cors;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        ServingThread before = ServingThread.current();
        ServingThread serving = requireNonNullElse(before, ServingThread.WITHOUT_SLOT);
        ServingThread.set(serving);
        try {
            if (request instanceof HttpServletRequest http && response instanceof HttpServletResponse answer) {
                serve(http, answer, chain, limitsFor(http), serving);
            } else {
                chain.doFilter(request, response);
            }
        } finally {
            ServingThread.set(before);
        }
    }

    private List<Rule.Limit> limitsFor(HttpServletRequest request) {
        if (rules.isEmpty()
                || request.getDispatcherType() == DispatcherType.ASYNC
                || CorsUtils.isPreFlightRequest(request)) {
            return List.of();
        }
        Matched now = new Matched(request.getMethod(), request.getRequestURI());
        if (now.equals(request.getAttribute(MATCHED))) {
            return List.of();
        }
        request.setAttribute(MATCHED, now);
        return ServletPaths.limitsFor(request, rules);
    }

    private void serve(
            HttpServletRequest request,
            HttpServletResponse response,
            FilterChain chain,
            List<Rule.Limit> limits,
            ServingThread serving)
            throws IOException, ServletException {
        if (limits.isEmpty()) {
            chain.doFilter(request, response);
            return;
        }
        Rule.Limit limit = limits.get(0);
        List<Rule.Limit> more = limits.subList(1, limits.size());
        if (serving.holdsSlotIn(limit.pool().name())) {
            serve(request, response, chain, more, serving);
            return;
        }
        ServingThread holding = new ServingThread(limit.pool().name(), serving);
        request.setAttribute(ServingThread.POOL, limit.pool().name());
        Permit permit = acquire(limit, request, response);
        try {
            ServingThread.set(holding);
            LimitedResponse limited = new LimitedResponse(request, response, permit);
            serve(request, limited, chain, more, holding);
            limited.releaseWhenComplete();
        } catch (Throwable failure) {
            permit.release(ServerError.unlessClientLeft(failure));
            throw failure;
        } finally {
            permit.leaveThread();
        }
    }

    /** The refusal goes on to the filter that answers those. */
    private Permit acquire(Rule.Limit limit, HttpServletRequest request, HttpServletResponse response) {
        try {
            return limit.pool().acquire(limit.viewFor(request::getHeader));
        } catch (RejectedExecutionException refused) {
            cors.addHeaders(request, response);
            throw refused;
        }
    }
}
