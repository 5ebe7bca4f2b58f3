package dev.governedexecutors.autoconfigure.internal.requests;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.cors.DefaultCorsProcessor;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** Gives a refused request the CORS headers that its route would have had, without which a browser hides the 503. */
final class ServletCors {
    private static final Logger log = LoggerFactory.getLogger(ServletCors.class);

    private final Supplier<List<CorsFilter>> filters;
    private final Supplier<List<HandlerMapping>> mappings;
    private final ObjectProvider<SecurityFilters> security;

    /** The filters that Spring Security would apply to a request. */
    interface SecurityFilters {
        List<Filter> of(HttpServletRequest request);
    }

    ServletCors(ListableBeanFactory beans) {
        this.filters = SingletonSupplier.of(() -> Stream.concat(
                        beans.getBeanProvider(CorsFilter.class).orderedStream(),
                        beans.getBeanProvider(FilterRegistrationBean.class)
                                .orderedStream()
                                .filter(registration -> registration.isEnabled())
                                .map(registration -> registration.getFilter()))
                .filter(CorsFilter.class::isInstance)
                .map(CorsFilter.class::cast)
                .toList());
        this.mappings = SingletonSupplier.of(() ->
                beans.getBeanProvider(HandlerMapping.class).orderedStream().toList());
        this.security = beans.getBeanProvider(SecurityFilters.class);
    }

    void addHeaders(HttpServletRequest request, HttpServletResponse response) {
        if (request.getHeader(HttpHeaders.ORIGIN) == null) {
            return;
        }
        try {
            ServletRequestPathUtils.parseAndCache(request);
            List<Filter> all = Stream.concat(
                            security.stream().flatMap(chain -> chain.of(request).stream()), filters.get().stream())
                    .toList();
            for (Filter filter : all) {
                if (filter instanceof CorsFilter && !response.isCommitted()) {
                    filter.doFilter(request, response, (sameRequest, sameResponse) -> {});
                }
            }
            if (!response.isCommitted()) {
                new DefaultCorsProcessor().processRequest(ofHandler(request), request, response);
            }
        } catch (Exception noRoute) {
            log.debug("A refused request gets no CORS headers.", noRoute);
        }
    }

    private @Nullable CorsConfiguration ofHandler(HttpServletRequest request) throws Exception {
        for (HandlerMapping mapping : mappings.get()) {
            HandlerExecutionChain chain = mapping.getHandler(request);
            if (chain != null) {
                return chain.getInterceptorList().stream()
                        .filter(CorsConfigurationSource.class::isInstance)
                        .findFirst()
                        .map(source -> ((CorsConfigurationSource) source).getCorsConfiguration(request))
                        .orElse(null);
            }
        }
        return null;
    }
}
