package dev.governedexecutors.autoconfigure.internal.web;

import static org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication.Type.REACTIVE;
import static org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication.Type.SERVLET;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Every way in which a request can meet a full pool. The same controller serves MVC and WebFlux. */
@RestController
class Routes {
    @Autowired
    private GovernedExecutors executors;

    private static GovernedExecutor full(GovernedExecutors executors) {
        return executors.find("payroll").orElseThrow();
    }

    private static RejectedExecutionException refusal(GovernedExecutors executors) {
        try {
            full(executors).execute(() -> {});
        } catch (RejectedExecutionException refused) {
            return refused;
        }
        throw new AssertionError("The pool had room.");
    }

    @GetMapping("/thrown")
    String thrown() {
        throw refusal(executors);
    }

    @GetMapping("/nested")
    String nested() {
        Throwable cause = refusal(executors);
        for (int depth = 0; depth < 50; depth++) {
            cause = new IllegalArgumentException(cause);
        }
        throw new UncheckedIOException(new IOException(cause));
    }

    @GetMapping("/status")
    String status() {
        throw new ResponseStatusException(HttpStatus.BAD_GATEWAY, "wrapper", refusal(executors));
    }

    @GetMapping("/cyclic")
    String cyclic() {
        RejectedExecutionException refusal = refusal(executors);
        RuntimeException wrapper = new IllegalStateException("wrapper", refusal);
        refusal.initCause(wrapper);
        throw wrapper;
    }

    @GetMapping("/future")
    CompletableFuture<String> future() {
        return CompletableFuture.<String>failedFuture(refusal(executors)).thenApply(String::trim);
    }

    @GetMapping("/discarded")
    CompletableFuture<String> discarded() {
        return executors.find("discarding").orElseThrow().submit(() -> "ran");
    }

    @GetMapping("/mono")
    Mono<String> mono() {
        return Mono.fromCallable(() -> "ran").subscribeOn(Schedulers.fromExecutor(full(executors)));
    }

    @GetMapping("/callable")
    Callable<String> callable() {
        return () -> "ran";
    }

    @GetMapping("/failure")
    CompletableFuture<String> failure() {
        return executors.find("roomy").orElseThrow().submit(() -> {
            throw new IllegalStateException("The task itself failed.");
        });
    }

    @GetMapping("/foreign")
    String foreign() {
        throw new RejectedExecutionException("Another executor's.");
    }

    @ConditionalOnWebApplication(type = SERVLET)
    static class Mvc {
        @Bean
        org.springframework.web.servlet.function.RouterFunction<?> functional(GovernedExecutors executors) {
            return org.springframework.web.servlet.function.RouterFunctions.route()
                    .GET("/functional", request -> {
                        throw refusal(executors);
                    })
                    .GET(
                            "/functional-body",
                            request -> org.springframework.web.servlet.function.ServerResponse.async(
                                    CompletableFuture.failedFuture(refusal(executors))))
                    .build();
        }

        @Bean
        Filter refusingFilter(GovernedExecutors executors) {
            return (request, response, chain) -> {
                ((HttpServletResponse) response).setHeader("X-Kept", "yes");
                String path = ((HttpServletRequest) request).getRequestURI();
                if (path.equals("/half-written")) {
                    response.setContentLength(9999);
                    response.getWriter().write("half a report");
                } else if (!path.equals("/filter")) {
                    chain.doFilter(request, response);
                    return;
                }
                throw new ServletException(refusal(executors));
            };
        }
    }

    @ConditionalOnWebApplication(type = REACTIVE)
    static class WebFlux {
        @Bean
        RouterFunction<ServerResponse> functional(GovernedExecutors executors) {
            return RouterFunctions.route()
                    .GET("/functional", request -> {
                        throw refusal(executors);
                    })
                    .GET(
                            "/functional-body",
                            request -> ServerResponse.ok().body(Mono.error(refusal(executors)), String.class))
                    .build();
        }

        @Bean
        WebFilter refusingFilter(GovernedExecutors executors) {
            return (exchange, chain) -> {
                exchange.getResponse().getHeaders().set("X-Kept", "yes");
                return exchange.getRequest().getPath().value().equals("/filter")
                        ? Mono.error(new IllegalStateException(refusal(executors)))
                        : chain.filter(exchange);
            };
        }
    }
}
