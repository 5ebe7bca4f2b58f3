package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.search.Search;
import io.micrometer.core.instrument.step.StepMeterRegistry;
import io.micrometer.core.instrument.step.StepRegistryConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** What reaches a registry that sends its values at intervals, and Prometheus beside other executors. */
class MetricsTest {
    /** Adds up what it would have sent. It publishes only when a test says so, and as it closes. */
    static class Pushing extends StepMeterRegistry {
        private static final StepRegistryConfig CONFIG = new StepRegistryConfig() {
            @Override
            public String prefix() {
                return "test";
            }

            @Override
            public String get(String key) {
                return null;
            }
        };

        final Map<String, Double> sent = new ConcurrentHashMap<>();

        Pushing(MockClock clock) {
            super(CONFIG, clock);
        }

        void step() {
            // As Micrometer's own schedule does, it reads each meter as the step turns, and again to send it.
            getMeters().forEach(meter -> meter.measure().forEach(Measurement::getValue));
            MockClock.clock(this).add(CONFIG.step());
            publish();
        }

        @Override
        protected void publish() {
            find("executor.tasks")
                    .functionCounters()
                    .forEach(counter -> sent.merge(
                            counter.getId().getTag("name") + " "
                                    + counter.getId().getTag("outcome"),
                            counter.count(),
                            Double::sum));
        }

        @Override
        protected TimeUnit getBaseTimeUnit() {
            return TimeUnit.SECONDS;
        }
    }

    private static App pushing() {
        return App.start(
                App.with(MockClock.class, Pushing.class),
                "features=actuator",
                "executors.pools.work.max-size=1",
                "executors.pools.work.queue-capacity=5",
                "executors.pools.work.shutdown-timeout=0s");
    }

    @Test
    void tasksThatAreDroppedAsTheServiceStopsAreSent() {
        App app = pushing();
        Pushing registry = app.bean(Pushing.class);
        app.fill("work");

        app.close();

        assertThat(registry.isClosed()).isTrue();
        assertThat(registry.sent).containsEntry("work dropped", 5.0);
    }

    @Test
    void aClosedPoolsLastStepIsSentAlsoWhenItsNameIsUsedAgainAndThenItsMetersLeave() {
        try (App app = pushing()) {
            Pushing registry = app.bean(Pushing.class);
            for (int tasks : List.of(3, 4)) {
                try (GovernedExecutor pool =
                        app.bean(GovernedExecutors.class).builder("import").build()) {
                    IntStream.range(0, tasks).forEach(i -> pool.execute(() -> {}));
                }
            }
            App.until(
                    () -> registry.find("executor.active").tag("name", "import").gauge() == null);

            IntStream.range(0, 8).forEach(i -> registry.step());

            assertThat(registry.sent).containsEntry("import succeeded", 7.0);
            assertThat(Search.in(registry).tag("name", "import").meters()).isEmpty();
        }
    }

    static class Tagged {
        @Bean(destroyMethod = "shutdown")
        ExecutorService legacy(MeterRegistry registry) {
            return ExecutorServiceMetrics.monitor(
                    registry, Executors.newFixedThreadPool(1), "legacy", Tags.of("team", "billing"));
        }
    }

    @Test
    void anotherExecutorsExtraTagHidesNoneOfOurMetersFromPrometheus() {
        try (App app = App.start(App.with(Tagged.class), "features=actuator", "executors.pools.work.max-size=1")) {
            List<String> lines =
                    app.bean(PrometheusMeterRegistry.class).scrape().lines().toList();

            assertThat(List.of("executor_active_threads", "executor_seconds_count", "executor_completed_tasks_total"))
                    .allSatisfy(meter -> assertThat(lines)
                            .anyMatch(line -> line.startsWith(meter + "{name=\"work\""))
                            .anyMatch(line -> line.startsWith(meter + "{name=\"legacy\"")));
        }
    }
}
