package dev.governedexecutors.autoconfigure.internal.requests;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.pools.PoolRegistry;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Flux;

/** Applies {@code executors.requests}, on Spring MVC and on WebFlux. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnBean(GovernedExecutors.class)
@ConditionalOnWebApplication
public final class RequestRulesAutoConfiguration {
    /** After observation and the filter that answers refusals, and before anything reads a body or checks a sign-in. */
    private static final int EARLY = Ordered.HIGHEST_PRECEDENCE + 3;

    private static final String CONTROLLERS = "requestMappingHandlerMapping";

    RequestRulesAutoConfiguration() {}

    private static RequestRules rules(ListableBeanFactory beans, Supplier<@Nullable PathPatternParser> ofControllers) {
        return new RequestRules(
                beans.getBean(Declarations.class).requests(),
                beans.getBean(PoolRegistry.class),
                () -> requireNonNullElse(
                        beans.containsBean(CONTROLLERS) ? ofControllers.get() : null,
                        PathPatternParser.defaultInstance),
                () -> beans.getBeanProvider(ExemptPaths.class).stream().flatMap(ExemptPaths::patterns));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ManagementPortType.class)
    static final class Actuator {
        @Bean
        ExemptPaths governedExecutorsActuatorPaths(
                ObjectProvider<PathMappedEndpoints> endpoints, Environment environment) {
            return new ActuatorPaths(endpoints, environment);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(DispatcherServlet.class)
    static final class Mvc {
        @Bean
        RequestRules governedExecutorsRequestRules(ListableBeanFactory beans) {
            return rules(
                    beans,
                    () -> beans.getBean(
                                    CONTROLLERS, org.springframework.web.servlet.handler.AbstractHandlerMapping.class)
                            .getPatternParser());
        }

        /** It is there without rules too, to tell the pools which threads are the server's. */
        @Bean
        FilterRegistrationBean<ServletLimitFilter> governedExecutorsFirstLimitFilter(
                RequestRules rules, ListableBeanFactory beans) {
            FilterRegistrationBean<ServletLimitFilter> first =
                    new FilterRegistrationBean<>(new ServletLimitFilter(rules, new ServletCors(beans)));
            first.setOrder(EARLY);
            first.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
            return first;
        }

        @Bean
        FilterRegistrationBean<ServletLimitFilter> governedExecutorsLastLimitFilter(
                RequestRules rules, ListableBeanFactory beans) {
            FilterRegistrationBean<ServletLimitFilter> last =
                    new FilterRegistrationBean<>(new ServletLimitFilter(rules, new ServletCors(beans)));
            last.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.FORWARD);
            last.setEnabled(!rules.isEmpty());
            return last;
        }

        @Bean
        @ConditionalOnClass(name = "org.springframework.security.web.SecurityFilterChain")
        ServletCors.SecurityFilters governedExecutorsSecurityFilters(ListableBeanFactory beans) {
            return new ServletSecurityFilters(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(DispatcherHandler.class)
    static final class WebFlux {
        @Bean
        RequestRules governedExecutorsRequestRules(ListableBeanFactory beans) {
            return rules(
                    beans,
                    () -> beans.getBean(
                                    CONTROLLERS, org.springframework.web.reactive.handler.AbstractHandlerMapping.class)
                            .getPathPatternParser());
        }

        @Bean
        WebFluxLimitFilter governedExecutorsFirstLimitFilter(RequestRules rules, ApplicationContext context) {
            return new WebFluxLimitFilter(rules, new WebFluxCors(context), context, EARLY);
        }

        /** Before the last filter for deadlines, since a request that waits goes on in another thread. */
        @Bean
        WebFluxLimitFilter governedExecutorsLastLimitFilter(RequestRules rules, ApplicationContext context) {
            return new WebFluxLimitFilter(rules, new WebFluxCors(context), context, Ordered.LOWEST_PRECEDENCE - 1);
        }

        @Bean
        @ConditionalOnClass(name = "org.springframework.security.web.server.SecurityWebFilterChain")
        WebFluxCors.SecurityFilters governedExecutorsSecurityFilters(ListableBeanFactory beans) {
            return new WebFluxSecurityFilters(beans);
        }
    }

    private record ServletSecurityFilters(ListableBeanFactory beans) implements ServletCors.SecurityFilters {
        @Override
        public List<jakarta.servlet.Filter> of(HttpServletRequest request) {
            return beans.getBeanProvider(SecurityFilterChain.class)
                    .orderedStream()
                    .filter(chain -> chain.matches(request))
                    .findFirst()
                    .map(SecurityFilterChain::getFilters)
                    .orElse(List.of());
        }
    }

    private record WebFluxSecurityFilters(ListableBeanFactory beans) implements WebFluxCors.SecurityFilters {
        @Override
        public Flux<WebFilter> of(ServerWebExchange exchange) {
            return Flux.fromStream(
                            beans.getBeanProvider(SecurityWebFilterChain.class).orderedStream())
                    .filterWhen(chain -> chain.matches(exchange))
                    .next()
                    .flatMapMany(SecurityWebFilterChain::getWebFilters);
        }
    }
}
