package dev.governedexecutors.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import com.zaxxer.hikari.HikariDataSource;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.autoconfigure.internal.metrics.PoolMetricsAutoConfiguration;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.test.context.bean.override.convention.TestBean;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "executors.default-pool=general",
            "executors.pools.general.max-size=2",
            "executors.pools.mail.limited-by=database",
            "executors.pools.audit.max-size=8",
            "executors.pools.reports.max-size=8"
        })
class ReplacedPoolsTest {
    @MockitoBean
    GovernedExecutor mail;

    @MockitoBean
    GovernedTaskExecutor general;

    @TestBean
    GovernedExecutor audit;

    static GovernedExecutor audit() {
        return GovernedExecutor.builder("audit").maxSize(1).queueCapacity(0).build();
    }

    @Autowired
    ConfigurableApplicationContext context;

    @Autowired
    Orders orders;

    @Autowired
    GovernedExecutors executors;

    @Test
    void aMockTakesThePoolsTasks() {
        orders.place();

        verify(mail).execute(any());
    }

    @Test
    void aMockOfTheDefaultPoolIsWhatSpringFinds() {
        assertThat(context.getBean("applicationTaskExecutor")).isSameAs(general);
    }

    @Test
    void onlyRealPoolsAreListedMeasuredAndDrained() {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        context.getBean("governedExecutorsMetrics", MeterBinder.class).bindTo(meters);
        var running = audit.submit(() -> {});
        context.stop();
        assertThat(running).isDone();
        context.start();

        assertThat(executors.pools()).extracting(GovernedExecutor::name).containsExactly("audit", "reports");
        assertThat(executors.find("audit")).containsSame(audit);
        assertThat(meters.getMeters())
                .extracting(meter -> meter.getId().getTag("name"))
                .containsOnly("audit", "reports");
        verifyNoInteractions(mail, general);
    }

    /** Start-up checks the pools that such methods name. */
    static class Jobs {
        @Async("mail")
        void send() {}

        @Async("general")
        void tidy() {}
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    @Import({Orders.class, Jobs.class})
    @ImportAutoConfiguration({GovernedExecutorsAutoConfiguration.class, PoolMetricsAutoConfiguration.class})
    static class Application {
        @Bean
        HikariDataSource database() {
            return new HikariDataSource();
        }
    }
}
