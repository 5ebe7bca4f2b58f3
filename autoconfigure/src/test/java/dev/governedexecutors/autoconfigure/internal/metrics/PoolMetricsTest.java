package dev.governedexecutors.autoconfigure.internal.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Page;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MeterRegistryCustomizer;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

@SuppressWarnings("try")
class PoolMetricsTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ApplicationContextRunner unmeasured = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(GovernedExecutorsAutoConfiguration.class, PoolMetricsAutoConfiguration.class))
            .withPropertyValues("executors.pools.reports.max-size=2", "executors.pools.reports.queue-capacity=3");
    private final ApplicationContextRunner runner = unmeasured
            .withConfiguration(AutoConfigurations.of(
                    MetricsAutoConfiguration.class, CompositeMeterRegistryAutoConfiguration.class))
            .withPropertyValues("management.metrics.use-global-registry=false")
            .withBean(PrometheusMeterRegistry.class, () -> registry);

    @Test
    void everyCountIsThereFromTheStartAtZero() {
        runner.run(context -> {
            assertThat(registry.get("executor.rejected").functionCounters()).hasSize(6);
            assertThat(registry.get("executor.dropped").functionCounters()).hasSize(5);
            assertThat(registry.get("executor.tasks").functionCounters()).hasSize(7);
            assertThat(registry.getMeters())
                    .filteredOn(FunctionCounter.class::isInstance)
                    .allSatisfy(meter ->
                            assertThat(((FunctionCounter) meter).count()).isZero());
            assertThat(value("executor.queue.oldest")).isZero();
        });
    }

    @Test
    void metersFollowThePoolThroughOverloadAndBack() {
        runner.withPropertyValues("executors.pools.reports.core-size=1").run(context -> {
            GovernedExecutor pool = reports(context);
            try (Held held = new Held(pool, 2)) {
                pool.submit(() -> {}).cancel(false);
                pool.submit(() -> {
                    throw new IllegalStateException();
                });
                assertThat(value("executor.queue.remaining")).isEqualTo(2);
                pool.execute(() -> {});
                pool.execute(() -> {});
                assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);

                assertThat(value("executor.active")).isEqualTo(2);
                assertThat(value("executor.queued")).isEqualTo(3);
                assertThat(value("executor.pool.size")).isEqualTo(2);
                assertThat(value("executor.pool.core")).isEqualTo(1);
                assertThat(value("executor.pool.max")).isEqualTo(2);
                assertThat(value("executor.limit")).isEqualTo(2);
                assertThat(value("executor.queue.oldest"))
                        .isPositive()
                        .isLessThanOrEqualTo(pool.snapshot().oldestWait().toNanos() / 1e9);
            }
            assertThat(value("executor.completed")).isEqualTo(5);
            assertThat(value("executor.rejected", "reason", "queue-full")).isEqualTo(1);
            assertThat(value("executor.tasks", "outcome", "succeeded")).isEqualTo(4);
            assertThat(value("executor.tasks", "outcome", "failed")).isEqualTo(1);
            assertThat(value("executor.tasks", "outcome", "cancelled")).isEqualTo(1);
            assertThat(value("executor.tasks", "outcome", "rejected")).isEqualTo(1);
            assertThat(registry.get("executor").functionTimer().totalTime(NANOSECONDS))
                    .isCloseTo((double) pool.snapshot().runTime().total().toNanos(), within(0.5));
            assertThat(registry.get("executor.idle").functionTimer().totalTime(NANOSECONDS))
                    .isCloseTo((double) pool.snapshot().waitTime().total().toNanos(), within(0.5));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard-oldest", "caller-runs"})
    void overflowIsCountedUnderItsOwnOutcome(String policy) {
        runner.withPropertyValues("executors.pools.reports.rejection-policy=" + policy)
                .run(context -> {
                    try (Held held = new Held(reports(context), 2)) {
                        IntStream.range(0, 4).forEach(i -> reports(context).execute(() -> {}));
                    }
                    int evicted = policy.equals("discard-oldest") ? 1 : 0;
                    assertThat(value("executor.dropped", "reason", "evicted")).isEqualTo(evicted);
                    assertThat(value("executor.tasks", "outcome", "dropped")).isEqualTo(evicted);
                    assertThat(value("executor.tasks", "outcome", "callerRan")).isEqualTo(1 - evicted);
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReadRightAfterTheFutureCompletesIsExact(boolean histogram) {
        runner.withPropertyValues("management.metrics.distribution.percentiles-histogram.executor=" + histogram)
                .run(context -> {
                    assertThat(registry.get("executor").meter())
                            .isInstanceOf(histogram ? Timer.class : FunctionTimer.class);
                    for (int done = 1; done <= 500; done++) {
                        reports(context).submit(() -> {}).join();
                        assertThat(value("executor")).isEqualTo(done);
                        assertThat(value("executor.idle")).isEqualTo(done);
                        assertThat(value("executor.completed")).isEqualTo(done);
                        assertThat(value("executor.active")).isZero();
                    }
                });
    }

    @Test
    void theManualsSettingGivesBucketsOfTheRightTimes() throws Exception {
        runner.withPropertyValues(Page.of("monitoring.md").block("properties").split("\n"))
                .run(context -> {
                    GovernedExecutor pool = reports(context);
                    pool.submit(() -> {}).join();

                    assertThat(registry.scrape()).contains("executor_seconds_bucket{", "executor_idle_seconds_bucket{");
                    assertThat(registry.get("executor").timer().totalTime(NANOSECONDS))
                            .isCloseTo(
                                    (double) pool.snapshot().runTime().total().toNanos(), within(0.5));
                    assertThat(registry.get("executor.idle").timer().totalTime(NANOSECONDS))
                            .isCloseTo(
                                    (double) pool.snapshot().waitTime().total().toNanos(), within(0.5));
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"percentiles.executor.idle=0.99", "slo.executor.idle=100ms"})
    void onlyTheTimerThatWasAskedForIsAFullOneInEveryRegistry(String setting) {
        SimpleMeterRegistry second = new SimpleMeterRegistry();
        runner.withBean(SimpleMeterRegistry.class, () -> second)
                .withPropertyValues("management.metrics.distribution." + setting)
                .run(context -> {
                    reports(context).submit(() -> {}).join();
                    assertThat(List.of(registry, second)).allSatisfy(each -> {
                        assertThat(each.get("executor.idle").timer().count()).isEqualTo(1);
                        assertThat(each.get("executor").functionTimer().count()).isEqualTo(1);
                    });
                });
    }

    @Test
    void aMeterFilterCanAskForFullTimersAsABeanOrThroughACustomizer() {
        MeterRegistryCustomizer<MeterRegistry> customizer = it -> it.config().meterFilter(medianOf("executor.idle"));
        runner.withBean("median", MeterFilter.class, () -> medianOf("executor"))
                .withBean(MeterRegistryCustomizer.class, () -> customizer)
                .run(context -> assertThat(registry.scrape())
                        .contains("executor_seconds{name=\"reports\",quantile=\"0.5\"}")
                        .contains("executor_idle_seconds{name=\"reports\",quantile=\"0.5\"}"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ourPoolsAndMicrometersShareAPrometheusRegistryInEitherOrder(boolean oursFirst) {
        ExecutorService jdk = Executors.newFixedThreadPool(1);
        if (!oursFirst) {
            ExecutorServiceMetrics.monitor(registry, jdk, "jdk");
        }
        runner.run(context -> {
            if (oursFirst) {
                ExecutorServiceMetrics.monitor(registry, jdk, "jdk");
            }
            List<String> series = registry.scrape()
                    .lines()
                    .map(line -> line.replaceFirst("} .*", "}"))
                    .toList();
            List<Meter> theirs = registry.getMeters().stream()
                    .filter(meter -> "jdk".equals(meter.getId().getTag("name")))
                    .toList();

            assertThat(series).doesNotHaveDuplicates();
            assertThat(series)
                    .filteredOn(line -> line.contains("\"jdk\"") && !line.contains("seconds_max"))
                    .hasSize(11)
                    .allSatisfy(line -> assertThat(series).contains(line.replace("jdk", "reports")));
            assertThat(theirs)
                    .hasSize(9)
                    .allSatisfy(meter -> assertThat(registry.get(meter.getId().getName())
                                    .tag("name", "reports")
                                    .meter()
                                    .getId())
                            .usingRecursiveComparison()
                            .comparingOnlyFields("type", "baseUnit", "description")
                            // Micrometer's timers have no description.
                            .ignoringExpectedNullFields()
                            .isEqualTo(meter.getId()));
        });
        jdk.shutdown();
    }

    @Test
    void eachNameHasOneSetOfTagKeysWhateverAPoolSets() {
        runner.withPropertyValues(
                        """
                        core-size=1 max-size=4 keep-alive=5s allow-core-thread-timeout=true prestart=true
                        growth=queue-first queue-capacity=5 rejection-policy=block block-timeout=1s shutdown-timeout=5s
                        thread-name-prefix=every- daemon=true propagate-context=false kind=platform""".replaceAll("(\\S+)", "executors.pools.every.$1").split("\\s+"))
                .withPropertyValues("executors.pools.plain=")
                .run(context -> {
                    assertThat(registry.get("executor.limit").gauges()).hasSize(3);
                    assertThat(registry.getMeters().stream()
                                    .map(Meter::getId)
                                    .collect(groupingBy(Meter.Id::getName, mapping(PoolMetricsTest::keys, toSet()))))
                            .allSatisfy((name, keySets) -> assertThat(keySets).hasSize(1));
                });
    }

    @Test
    void aPoolThatComesLaterIsMeasuredToo() {
        runner.run(context -> {
            try (GovernedExecutor late =
                    GovernedExecutor.builder("late").maxSize(7).build()) {
                context.getBean(GovernedExecutors.class).register(late);
                assertThat(value("executor.pool.max", "name", "late")).isEqualTo(7);
            }
        });
    }

    @Test
    void poolsAreMeasuredUnderLazyInitialisation() {
        runner.withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    context.getBean(MeterRegistry.class);
                    context.getBean("reports", GovernedExecutor.class)
                            .submit(() -> {})
                            .join();
                    assertThat(value("executor.completed")).isEqualTo(1);
                });
    }

    @Test
    void metersLeaveWhenTheContextClosesAndOthersStay() {
        registry.counter("orders");
        runner.withPropertyValues(
                        "management.metrics.tags.region=eu",
                        "management.metrics.distribution.percentiles.executor.idle=0.5")
                .run(context ->
                        assertThat(value("executor.pool.max", "region", "eu")).isEqualTo(2));

        assertThat(registry.getMeters())
                .extracting(meter -> meter.getId().getName())
                .containsExactly("orders");
    }

    @Test
    void aSecondContextWithTheSamePoolNameLeavesTheFirstOnesMetersAlone() {
        runner.run(first -> {
            unmeasured
                    .withPropertyValues("executors.pools.reports.max-size=9")
                    .run(second -> second.getBean("governedExecutorsMetrics", MeterBinder.class)
                            .bindTo(registry));
            assertThat(value("executor.pool.max")).isEqualTo(2);
        });
    }

    @Test
    void anotherExecutorsMetersUnderThePoolsNameAreNeitherReplacedNorRemoved() {
        ExecutorService jdk = Executors.newFixedThreadPool(7);
        ExecutorServiceMetrics.monitor(registry, jdk, "reports");
        Timer theirs = registry.get("executor").timer();

        runner.run(context -> {
            reports(context).submit(() -> {}).join();
            assertThat(registry.get("executor").meter()).isSameAs(theirs);
            assertThat(theirs.count()).isZero();
            assertThat(value("executor.tasks", "outcome", "succeeded")).isEqualTo(1);
        });

        assertThat(value("executor.pool.max")).isEqualTo(7);
        assertThat(registry.find("executor.tasks").meters()).isEmpty();
        jdk.shutdown();
    }

    @Test
    void bootsSwitchTurnsEveryMeterOff() {
        runner.withPropertyValues("management.metrics.enable.executor=false").run(context -> {
            assertThat(context).hasNotFailed();
            assertThat(registry.getMeters()).isEmpty();
        });
    }

    @Test
    void aThousandPoolsAreAllInTheScrape() {
        runner.withPropertyValues(IntStream.range(1, 1000)
                        .mapToObj(i -> "executors.pools.p" + i + ".max-size=1")
                        .toArray(String[]::new))
                .run(context -> assertThat(registry.scrape().lines().filter(line -> line.startsWith("executor_limit{")))
                        .hasSize(1000));
    }

    @Test
    void everyKindSharesARegistryWithTheJdksForkJoinPoolAndStealsAreCounted() {
        runner.withPropertyValues("executors.pools.sums.kind=fork-join", "executors.pools.jobs.kind=scheduled")
                .run(context -> {
                    new ExecutorServiceMetrics(ForkJoinPool.commonPool(), "common", List.of()).bindTo(registry);
                    GovernedExecutor sums = context.getBean("sums", GovernedExecutor.class);
                    sums.submit(() -> IntStream.range(0, 10_000).parallel().sum())
                            .join();

                    await().untilAsserted(() -> assertThat(registry.get("executor.steals")
                                    .tag("name", "sums")
                                    .functionCounter()
                                    .count())
                            .isPositive()
                            .isEqualTo((double) sums.snapshot().steals()));
                    assertThat(registry.scrape())
                            .contains("executor_steals_total{name=\"sums\"}", "executor_steals_total{name=\"common\"}")
                            .contains(
                                    "executor_active_threads{name=\"sums\"}", "executor_active_threads{name=\"jobs\"}")
                            .doesNotContain("executor_steals_total{name=\"jobs\"}");
                });
    }

    @Test
    void poolsWorkWithoutMicrometer() {
        unmeasured
                .withClassLoader(new FilteredClassLoader("io.micrometer.core"))
                .run(context -> {
                    assertThat(context).doesNotHaveBean("governedExecutorsMetrics");
                    CompletableFuture<String> result = reports(context).submit(() -> "ran");
                    assertThat(result).succeedsWithin(Duration.ofSeconds(60)).isEqualTo("ran");
                });
    }

    @Test
    void aClosedPoolsMetersLeaveAndItsNameCanBeUsedAgain() {
        runner.run(context -> {
            GovernedExecutors executors = context.getBean(GovernedExecutors.class);
            for (int size = 3; size <= 4; size++) {
                try (GovernedExecutor pool =
                        executors.builder("import").maxSize(size).build()) {
                    assertThat(registry.get("executor.pool.max")
                                    .tag("name", "import")
                                    .gauge()
                                    .value())
                            .isEqualTo(size);
                }
            }
            await().untilAsserted(() -> assertThat(registry.scrape()).doesNotContain("\"import\""));
        });
    }

    @Test
    void theManualListsEveryMeterWithItsTagsAndPrometheusName() throws Exception {
        Page page = Page.of("monitoring.md");
        List<List<String>> rows = page.section("Meters").rows();
        runner.run(context -> {
            assertThat(registry.getMeters().stream()
                            .map(meter -> meter.getId().getName())
                            .distinct())
                    .containsExactlyInAnyOrderElementsOf(rows.stream()
                            .map(row -> Page.code(row.get(0)).get(0))
                            .toList());
            assertThat(registry.scrape()
                            .lines()
                            .filter(line -> !line.startsWith("#"))
                            .map(line -> line.replaceFirst("\\{.*", ""))
                            .distinct())
                    .containsExactlyInAnyOrderElementsOf(rows.stream()
                            .flatMap(row -> Page.code(row.get(1)).stream())
                            .toList());
            for (List<String> row : page.section("Tags").rows()) {
                String key = Page.code(row.get(1)).get(0);
                assertThat(registry.get(Page.code(row.get(0)).get(0)).meters())
                        .allSatisfy(meter -> assertThat(keys(meter.getId())).containsExactlyInAnyOrder("name", key))
                        .extracting(meter -> meter.getId().getTag(key))
                        .containsExactlyInAnyOrderElementsOf(Page.code(row.get(2)));
            }
        });
    }

    private static GovernedExecutor reports(ApplicationContext context) {
        return context.getBean("reports", GovernedExecutor.class);
    }

    /** A gauge's value, or a counter's or timer's count. */
    private double value(String name, String... tags) {
        return registry.get(name)
                .tags(Tags.of(tags))
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    private static Set<String> keys(Meter.Id id) {
        return id.getTags().stream().map(Tag::getKey).collect(toSet());
    }

    private static MeterFilter medianOf(String name) {
        return new MeterFilter() {
            @Override
            public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
                return id.getName().equals(name)
                        ? DistributionStatisticConfig.builder()
                                .percentiles(0.5)
                                .build()
                                .merge(config)
                        : config;
            }
        };
    }
}
