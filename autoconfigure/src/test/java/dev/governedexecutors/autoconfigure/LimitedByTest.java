package dev.governedexecutors.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.governedexecutors.GovernedExecutor;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** No DataSource here has a URL, so any attempt to connect would fail. */
class LimitedByTest {

    private static ApplicationContextRunner application(String... properties) {
        return Wiring.application(properties)
                .withUserConfiguration(Sources.class)
                .withPropertyValues("db.maximum-pool-size=50");
    }

    @Test
    void maxSizeDefaultsToTheConnectionsThroughAnyWrapper() {
        Map.of("bound", 50, "lazy", 50, "proxied", 50, "subclassed", 50, "unset", 10)
                .forEach((source, size) -> application("pools.a.limited-by=" + source)
                        .run(context -> assertThat(
                                        Wiring.pool(context, "a").settings().maxSize())
                                .as(source)
                                .isEqualTo(size)));
    }

    @Test
    void poolsThatShareConnectionsUnderAnyNameMustFitTogether() {
        ApplicationContextRunner two =
                application("pools.a.limited-by=lazy", "pools.a.max-size=40", "pools.b.limited-by=subclassed");
        two.withPropertyValues("executors.pools.b.max-size=10")
                .run(context -> assertThat(context).hasNotFailed());
        two.withPropertyValues("executors.pools.b.max-size=40")
                .run(context -> assertThat(Wiring.report(context))
                        .contains("has 50 connections, but its pools can run 80 tasks at once", "a 40", "b 40"));
    }

    @Test
    void aSourceThatCannotBeCountedStopsStartUp() {
        application(
                        "pools.a.limited-by=typo",
                        "pools.b.limited-by=plain",
                        "pools.c.limited-by=unset",
                        "pools.c.core-size=11")
                .run(context -> assertThat(Wiring.report(context))
                        .contains(
                                "'typo', which is not a DataSource bean",
                                "'plain', whose connections cannot be counted",
                                "can run 11 tasks"));
    }

    @Test
    void aSourceThatNeedsThePoolWorksOnlyIfThePoolHasItsOwnSize() {
        ApplicationContextRunner cyclic =
                application("pools.a.limited-by=needy").withUserConfiguration(Needy.class);
        cyclic.withPropertyValues("executors.pools.a.max-size=5")
                .run(context -> assertThat(context).hasNotFailed());
        cyclic.run(context ->
                assertThat(context).getFailure().rootCause().hasMessageContaining("Set executors.pools.a.max-size"));
    }

    @EnableConfigurationProperties
    static class Sources {
        @Bean
        @ConfigurationProperties("db")
        HikariDataSource bound() {
            return new HikariDataSource();
        }

        @Bean
        DataSource unset() {
            return new HikariDataSource();
        }

        @Bean
        DataSource plain() {
            return new DriverManagerDataSource();
        }

        @Bean
        DataSource lazy(@Qualifier("bound") DataSource bound) {
            return new LazyConnectionDataSourceProxy(bound);
        }

        @Bean
        DataSource proxied(@Qualifier("lazy") DataSource lazy) {
            return (DataSource) new ProxyFactory(lazy).getProxy();
        }

        @Bean
        DataSource subclassed(@Qualifier("bound") DataSource bound) {
            ProxyFactory factory = new ProxyFactory(bound);
            factory.setProxyTargetClass(true);
            return (DataSource) factory.getProxy();
        }
    }

    static class Needy {
        @Bean
        DataSource needy(@Qualifier("a") GovernedExecutor pool) {
            return new HikariDataSource();
        }
    }
}
