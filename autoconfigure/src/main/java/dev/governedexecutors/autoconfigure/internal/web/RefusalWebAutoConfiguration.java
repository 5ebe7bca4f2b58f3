package dev.governedexecutors.autoconfigure.internal.web;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.pools.RequestDeadlines;
import org.springframework.beans.factory.ListableBeanFactory;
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
import org.springframework.web.servlet.DispatcherServlet;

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
        MvcCallables governedExecutorsCallables() {
            return new MvcCallables();
        }

        @Bean
        MvcStreams governedExecutorsStreams(ListableBeanFactory beans) {
            return new MvcStreams(beans);
        }

        @Bean
        MvcRefusalResolver governedExecutorsRefusalResolver(ApplicationContext context) {
            return new MvcRefusalResolver(context);
        }

        @Bean
        ServletRefusalFilter governedExecutorsRefusalFilter(MvcRefusalResolver resolver) {
            return new ServletRefusalFilter(resolver);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(DispatcherHandler.class)
    @ImportRuntimeHints(WebFluxRefusalHandler.Hints.class)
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
        WebFluxRefusalHandler governedExecutorsRefusalHandler(ApplicationContext context) {
            return new WebFluxRefusalHandler(context);
        }
    }
}
