package dev.governedexecutors.autoconfigure.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Page;
import dev.governedexecutors.autoconfigure.observed.Service;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.WebApplicationType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The application's JSON settings are hostile throughout: they rename, wrap and quote. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
@SuppressWarnings("try")
class ExecutorsEndpointTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static Service service;

    @Parameter
    WebApplicationType stack;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType stack) throws Exception {
        service = Service.start(
                stack,
                List.of(Proxying.class),
                Page.of("endpoint.md").block("properties").trim() + ",prometheus",
                "spring.jmx.enabled=true",
                "management.endpoints.jmx.domain=endpoint-test",
                "management.endpoints.jmx.exposure.include=executors",
                "spring.jackson.property-naming-strategy=UPPER_SNAKE_CASE",
                "spring.jackson.serialization.wrap-root-value=true",
                "spring.jackson.json.write.write-numbers-as-strings=true",
                "executors.pools.reports.max-size=2",
                "executors.pools.reports.queue-capacity=1",
                "executors.pools.month-end.max-size=30",
                "executors.pools.month-end.keep-alive=90s",
                "executors.pools.mail.max-size=3",
                "executors.pools.mail.max-wait=2m",
                "executors.pools.mail.deadline=5m",
                "executors.pools.mail.run-timeout=90s",
                "executors.pools.proxied.max-size=5");
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        service.close();
    }

    @Test
    void theListGivesEachPoolsFiguresInOrderOfName() throws Exception {
        GovernedExecutor reports = service.pool("reports");
        reports.submit(() -> {}).join();
        try (Held held = new Held(reports, 2)) {
            reports.execute(() -> {});
            assertThat(reports.tryExecute(() -> {})).isFalse();

            JsonNode pools = read("").get("pools");

            assertThat(pools.propertyNames()).containsExactly("mail", "month-end", "proxied", "reports");
            JSON.readTree("""
                    { "kind": "platform", "state": "running", "policy": "abort", "active": 2, "queued": 1, "lingering": 0,
                      "size": { "current": 2, "core": 0, "max": 2, "largest": 2, "limit": 2 },
                      "bound": { "queueCapacity": 1 },
                      "tasks": { "submitted": 5, "succeeded": 1, "failed": 0, "timedOut": 0, "cancelled": 0,
                                 "rejected": 1, "callerRan": 0, "dropped": 0 } }""")
                    .properties()
                    .forEach(field ->
                            assertThat(pools.get("reports").get(field.getKey())).isEqualTo(field.getValue()));
            assertThat(pools.at("/reports/rejections/queue-full").intValue()).isEqualTo(1);
            assertThat(pools.at("/reports/waitMillis/p99").doubleValue()).isPositive();
            assertThat(pools.at("/reports/oldestWaitMillis").doubleValue())
                    .isPositive()
                    .isLessThanOrEqualTo(reports.snapshot().oldestWait().toNanos() / 1e6);
        }
    }

    @Test
    void theDetailHasEverySettingAndABoundedListOfRunningTasks() throws Exception {
        try (Held held = new Held(service.pool("month-end"), 30)) {
            JsonNode detail = read("/month-end");

            assertThat(detail.get("settings").propertyNames())
                    .containsExactlyElementsOf(
                            Arrays.stream(Setting.values()).map(Setting::key).toList());
            assertThat(detail.at("/settings/max-size/value").intValue()).isEqualTo(30);
            assertThat(detail.at("/settings/keep-alive/value").stringValue()).isEqualTo("90s");
            assertThat(detail.at("/settings/max-size/origin").stringValue()).isEqualTo("defaultProperties");
            assertThat(detail.at("/settings/daemon/origin").stringValue()).isEqualTo("built-in default");
            assertThat(detail.get("active").intValue()).isEqualTo(30);
            assertThat(detail.has("lastFailure")).isFalse();
            assertThat(detail.get("running").values()).hasSize(20).allSatisfy(task -> {
                assertThat(task.get("thread").stringValue()).startsWith("month-end-");
                assertThat(task.get("frames").size()).isLessThanOrEqualTo(16);
                assertThat(task.get("frames").toString()).contains(Held.class.getName());
            });
        }
    }

    @Test
    void theLastFailureHasItsTypeAndPlaceButNotItsMessage() throws Exception {
        Instant before = Instant.now().minusMillis(1);
        failOnce();

        JsonNode detail = read("/mail");

        assertThat(detail.at("/lastFailure/type").stringValue()).isEqualTo(IllegalStateException.class.getName());
        assertThat(detail.at("/lastFailure/thread").stringValue()).startsWith("mail-");
        assertThat(detail.at("/lastFailure/frames/0").stringValue()).contains("failOnce");
        assertThat(Instant.parse(detail.at("/lastFailure/at").stringValue())).isAfter(before);
        assertThat(detail.toString()).doesNotContain("card 4111");
    }

    @Test
    void theTimeBoundsAreInIso8601() throws Exception {
        assertThat(read("/mail").get("bound")).isEqualTo(JSON.readTree("""
                    { "queueCapacity": 100, "maxWait": "PT2M", "deadline": "PT5M", "runTimeout": "PT1M30S" }"""));
    }

    @Test
    void aPostChangesNothingUnlessTheEndpointIsWritable() throws Exception {
        var answer = service.post("/actuator/executors/mail", "{\"maxSize\": 20}");

        assertThat(answer.statusCode()).isEqualTo(403);
        assertThat(answer.body()).contains("executors.endpoint.writable");
        assertThat(service.pool("mail").settings().maxSize()).isEqualTo(3);
    }

    @Test
    void anUnknownPoolIs404() throws Exception {
        assertThat(service.get("/actuator/executors/nothing").statusCode()).isEqualTo(404);
    }

    @Test
    void jmxGivesTheSameFields() throws Exception {
        ObjectName bean = new ObjectName("endpoint-test:type=Endpoint,name=Executors");
        var server = ManagementFactory.getPlatformMBeanServer();
        String[] signature = {String.class.getName()};

        JsonNode list = JSON.valueToTree(server.invoke(bean, "pools", new Object[0], new String[0]));
        JsonNode detail = JSON.valueToTree(server.invoke(bean, "pool", new Object[] {"proxied"}, signature));

        assertThat(list.at("/pools/mail/bound/queueCapacity").intValue()).isEqualTo(100);
        assertThat(fields(detail)).isEqualTo(fields(read("/proxied")));
        assertThat(server.invoke(bean, "pool", new Object[] {"nothing"}, signature))
                .isNull();
    }

    @Test
    void aPoolBehindAProxyIsStillListedAndMeasuredAfterAGarbageCollection() throws Exception {
        GovernedExecutor bean = service.context().getBean("proxied", GovernedExecutor.class);
        assertThat(bean).isNotSameAs(service.pool("proxied"));
        try (Held held = new Held(bean, 1)) {
            System.gc();

            assertThat(read("").at("/pools/proxied/active").intValue()).isEqualTo(1);
            assertThat(service.get("/actuator/prometheus").body().lines().filter(line -> line.contains("\"proxied\"")))
                    .noneMatch(line -> line.endsWith("NaN"))
                    .contains(
                            "executor_active_threads{name=\"proxied\"} 1.0",
                            "executor_pool_max_threads{name=\"proxied\"} 5.0",
                            "executor_queue_remaining_tasks{name=\"proxied\"} 100.0");
        }
    }

    @Test
    void theManualListsEveryFieldAndItsExampleHasThem() throws Exception {
        Page page = Page.of("endpoint.md");
        failOnce();
        try (Held held = new Held(service.pool("mail"), 1)) {
            Set<String> listed = fields(read("").at("/pools/mail"));
            Set<String> detailOnly = fields(read("/mail"));
            detailOnly.removeAll(listed);
            // It comes only after a second of load.
            detailOnly.removeIf(field -> field.startsWith("advice.") || field.equals("whyNoAdvice"));

            assertThat(documented(page.section("All pools"))).containsExactlyInAnyOrderElementsOf(listed);
            assertThat(documented(page.section("One pool"))).containsExactlyInAnyOrderElementsOf(detailOnly);
            assertThat(fields(JSON.readTree(page.block("json")).at("/pools/reports")))
                    .isEqualTo(listed);
        }
    }

    private static void failOnce() {
        service.pool("mail")
                .submit(() -> {
                    throw new IllegalStateException("card 4111");
                })
                .exceptionally(failure -> null)
                .join();
    }

    private static JsonNode read(String path) throws Exception {
        return JSON.readTree(service.get("/actuator/executors" + path).body());
    }

    private static List<String> documented(Page section) {
        return section.rows().stream()
                .flatMap(row -> Page.code(row.get(0)).stream())
                .toList();
    }

    /** The names of the fields, two levels deep, as the manual writes them. */
    private static Set<String> fields(JsonNode pool) {
        Set<String> names = new TreeSet<>();
        pool.properties().forEach(field -> {
            JsonNode value = field.getValue().isArray() ? field.getValue().path(0) : field.getValue();
            if (value.isObject()
                    && !Set.of("settings", "rejections", "drops", "findings", "history", "spots", "changes")
                            .contains(field.getKey())) {
                value.propertyNames().forEach(inner -> names.add(field.getKey() + "." + inner));
            } else {
                names.add(field.getKey());
            }
        });
        return names;
    }

    static class Proxying implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return name.equals("proxied") ? new ProxyFactory(bean).getProxy() : bean;
        }
    }
}
