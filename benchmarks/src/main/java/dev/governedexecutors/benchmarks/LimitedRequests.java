package dev.governedexecutors.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.GovernedExecutor;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.util.Comparator;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerMapping;

/** What observing and the rules cost a request whose rule is the last of five: in the filters alone, and over HTTP on loopback. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class LimitedRequests extends Measured {
    private static final String PATH = "/orders/42";

    /** How the service is set up. */
    public enum Rules {
        NONE,
        FIVE
    }

    @Param
    public Rules rules;

    private final MockHttpServletRequest request = new MockHttpServletRequest("GET", PATH);
    private final MockHttpServletResponse response = new MockHttpServletResponse();
    private ConfigurableApplicationContext context;
    private FilterChain filters = (sameRequest, sameResponse) -> {};
    private URL url;

    @RestController
    static class Orders {
        @GetMapping("/orders/{id}")
        String order() {
            return "ok";
        }
    }

    @Setup
    public void start() throws IOException {
        String[] paths = rules == Rules.NONE
                ? new String[0]
                : new String[] {"/quotes/health", "/quotes/**", "/exports/*/pdf", "/orders/checkout", "/orders/**"};
        var application = Application.with(Orders.class)
                .web(WebApplicationType.SERVLET)
                .properties("server.port=0", "server.address=127.0.0.1", "executors.pools.bench.max-size=64");
        for (int i = 0; i < paths.length; i++) {
            application.properties(
                    "executors.requests[" + i + "].path=" + paths[i], "executors.requests[" + i + "].pool=bench");
        }
        context = application.run();
        url = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + PATH)
                .toURL();
        Stream.of(
                        "governedExecutorsObservingFilter",
                        "governedExecutorsFirstLimitFilter",
                        "governedExecutorsLastLimitFilter")
                .<FilterRegistrationBean<?>>map(name -> (FilterRegistrationBean<?>) context.getBean(name))
                .filter(registration -> registration.isEnabled())
                .sorted(Comparator.comparingInt((FilterRegistrationBean<?> registration) -> registration.getOrder())
                        .reversed())
                .forEach(registration -> {
                    Filter filter = requireNonNull(registration.getFilter());
                    FilterChain rest = filters;
                    filters = (sameRequest, sameResponse) -> filter.doFilter(sameRequest, sameResponse, rest);
                });
    }

    @TearDown
    public void stop() {
        long limited = context.getBean("bench", GovernedExecutor.class)
                .snapshot()
                .tasks()
                .submitted();
        context.close();
        if ((limited > 1) != (rules == Rules.FIVE)) {
            throw new IllegalStateException("The pool saw " + limited + " requests.");
        }
    }

    @Benchmark
    public void filters() throws IOException, ServletException {
        request.clearAttributes();
        request.setAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE, "/orders/{id}");
        filters.doFilter(request, response);
    }

    @Benchmark
    @Warmup(iterations = 15, time = 1)
    public int http() throws IOException {
        try (InputStream body = url.openStream()) {
            return body.readAllBytes().length;
        }
    }
}
