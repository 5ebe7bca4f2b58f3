package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.internal.pools.ApplicationPackages;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import jakarta.servlet.ServletContext;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.DispatcherServlet;

/** Observes the pools of whichever libraries are there, unless {@code executors.observe} is off. */
@AutoConfiguration(afterName = "dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration")
@ConditionalOnBean(GovernedExecutors.class)
@ImportRuntimeHints(ObservedPoolsAutoConfiguration.Hints.class)
public final class ObservedPoolsAutoConfiguration {

    ObservedPoolsAutoConfiguration() {}

    @Bean
    ObservedPools governedExecutorsObservedPools(Declarations declarations, ObjectProvider<Library> libraries) {
        return new ObservedPools(declarations.observes() ? libraries.stream().toList() : List.of());
    }

    @Bean
    Holders governedExecutorsHolders(BeanFactory beans) {
        return new Holders(new Requests(), ApplicationPackages.of(beans));
    }

    @Bean
    @ConditionalOnClass(name = "com.zaxxer.hikari.HikariDataSource")
    Library governedExecutorsHikariLibrary(ConfigurableListableBeanFactory beans, Holders holders) {
        return new HikariLibrary(beans, holders);
    }

    @Bean
    Library governedExecutorsCommonPoolLibrary(Holders holders) {
        return new CommonPoolLibrary(holders);
    }

    @Bean
    @ConditionalOnClass(name = VirtualThreadsLibrary.BEAN)
    Library governedExecutorsVirtualThreadsLibrary(Holders holders) {
        return new VirtualThreadsLibrary(holders);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(DispatcherServlet.class)
    static final class Mvc {
        /** Before the request rules, since a request that waits for a slot holds a thread too. */
        @Bean
        FilterRegistrationBean<ObservingFilter> governedExecutorsObservingFilter(
                Declarations declarations, Holders holders) {
            FilterRegistrationBean<ObservingFilter> filter =
                    new FilterRegistrationBean<>(new ObservingFilter(holders.requests()));
            filter.setOrder(Ordered.HIGHEST_PRECEDENCE + 2);
            filter.setEnabled(declarations.observes());
            return filter;
        }

        @Bean
        @ConditionalOnClass(name = "org.apache.catalina.Engine")
        Library governedExecutorsTomcatLibrary(ObjectProvider<ServletContext> servlets, Holders holders) {
            return new TomcatLibrary(servlets, holders);
        }

        @Bean
        @ConditionalOnClass(name = "org.apache.catalina.Engine")
        ApplicationListener<ContextRefreshedEvent> governedExecutorsTomcatExecutorCheck() {
            return new TomcatExecutorCheck();
        }

        @Bean
        @ConditionalOnClass(name = "org.eclipse.jetty.server.Server")
        Library governedExecutorsJettyLibrary(ObjectProvider<ServletContext> servlets, Holders holders) {
            return new JettyLibrary(servlets, holders);
        }
    }

    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.reflection()
                    .registerTypeIfPresent(loader, VirtualThreadsLibrary.BEAN, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
