package dev.governedexecutors.autoconfigure.web;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.RequestDeadlines;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.Ordered;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Reads deadline headers, and answers a pool's refusal with 503, on Spring MVC and on WebFlux. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnBean(GovernedExecutors.class)
public final class RefusalWebAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(DispatcherServlet.class)
    static final class Mvc {
        @Bean
        ServletDeadlineFilter governedExecutorsDeadlineFilter(RequestDeadlines deadlines) {
            return new ServletDeadlineFilter(deadlines);
        }

        @Bean
        static MvcWaitingRequests governedExecutorsWaitingRequests() {
            return new MvcWaitingRequests();
        }

        @Bean
        MvcRefusalResolver governedExecutorsRefusalResolver(ApplicationContext context) {
            return new MvcRefusalResolver(context.getBeanProvider(HandlerExceptionResolver.class), context);
        }

        @Bean
        ServletRefusalFilter governedExecutorsRefusalFilter(MvcRefusalResolver resolver) {
            return new ServletRefusalFilter(resolver);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(DispatcherHandler.class)
    @ImportRuntimeHints(WebFluxCatchAllBypass.Hints.class)
    static final class WebFlux {
        @Bean
        WebFluxDeadlineFilter governedExecutorsFirstDeadlineFilter(RequestDeadlines deadlines) {
            return new WebFluxDeadlineFilter(deadlines, Ordered.HIGHEST_PRECEDENCE);
        }

        @Bean
        WebFluxDeadlineFilter governedExecutorsLastDeadlineFilter(RequestDeadlines deadlines) {
            return new WebFluxDeadlineFilter(deadlines, Ordered.LOWEST_PRECEDENCE);
        }

        @Bean
        WebFluxRefusalHandler governedExecutorsRefusalHandler(
                ObjectProvider<RequestMappingHandlerAdapter> adapters, ObjectProvider<HandlerResultHandler> writers) {
            return new WebFluxRefusalHandler(adapters, writers);
        }

        @Bean
        WebFluxCatchAllBypass governedExecutorsCatchAllBypass(ApplicationContext context) {
            return new WebFluxCatchAllBypass(context);
        }
    }
}
