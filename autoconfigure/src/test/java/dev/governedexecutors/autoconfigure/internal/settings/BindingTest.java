package dev.governedexecutors.autoconfigure.internal.settings;

import static dev.governedexecutors.autoconfigure.internal.settings.Written.properties;
import static dev.governedexecutors.autoconfigure.internal.settings.Written.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

class BindingTest {
    private static final String MONTH_END = """
            executors:
              pools:
                month-end:
                  max-size: 4
                  queue-capacity: 7
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "executors.pools.month-end.max-size=9",
                "executors.pools.monthEnd.maxSize=9",
                "executors.pools.month_end.max_size=9",
                "executors.pools[month-end].max-size=9",
                "Executors.Pools.MONTH-END.MAX-SIZE = 9  ",
                "executors.pools.month-end.max-size=${size}\nsize=9",
                "executors.pools.month-end.max-size=\"9\"",
                "executors.pools.month-end.max-size=${size:9}"
            })
    void anySpellingInAStrongerFileOverridesOneKey(String line) {
        assertOverridden(yaml(MONTH_END).file("application-prod.properties", line));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXECUTORS_POOLS_MONTHEND_MAXSIZE=9",
                "EXECUTORS_POOLS_MONTH_END_MAX_SIZE=9",
                "EXECUTORS_POOLS_MONTHEND_MAX_SIZE=9",
                "executors_pools_monthend_maxsize=9",
                "executors.pools.month-end.max-size=9"
            })
    void aVariableOverridesOneKeyOfADashedPool(String variable) {
        assertOverridden(yaml(MONTH_END).variables(variable));
    }

    @Test
    void aSourceThatCannotListItsNamesStillOverrides() {
        assertOverridden(yaml(MONTH_END).source(new PropertySource<Object>("jndi") {
            @Override
            public Object getProperty(String name) {
                return name.equals("executors.pools.month-end.max-size") ? 9 : null;
            }
        }));
    }

    private static void assertOverridden(Written written) {
        assertThat(written.pools()).containsOnlyKeys("month-end");
        assertThat(written.settings("month-end").maxSize()).isEqualTo(9);
        assertThat(written.settings("month-end").queueCapacity()).isEqualTo(7);
    }

    @Test
    void variablesAloneDeclarePools() {
        Written written = new Written()
                .variables(
                        "EXECUTORS_POOLS_MONTHEND_CORESIZE=2",
                        "EXECUTORS_POOLS_MONTH_END_MAX_SIZE=3",
                        "EXECUTORS_POOLS_SHARD_1_PROPAGATE_CONTEXT=false",
                        "EXECUTORS_DEFAULTS_KEEP_ALIVE=5s",
                        "EXECUTORS_DEFAULT_POOL=monthEnd");

        assertThat(written.pools()).containsOnlyKeys("month-end", "shard-1");
        assertThat(written.bind().defaultPool()).isEqualTo("month-end");
        assertThat(written.settings("month-end"))
                .extracting(PoolSettings::coreSize, PoolSettings::maxSize, PoolSettings::keepAlive)
                .containsExactly(2, 3, Duration.ofSeconds(5));
    }

    @Test
    void otherProgramsVariablesAreLeftAlone() {
        assertThat(new Written()
                        .variables(
                                "EXECUTORS=2",
                                "EXECUTORS_PORT=tcp://10.0.0.1:80",
                                "EXECUTORS_SERVICE_HOST=10.0.0.1",
                                "EXECUTORS_PORT_80_TCP_PROTO=tcp")
                        .pools())
                .isEmpty();
    }

    @Test
    void aNameWithNoKeysDeclaresAPoolWithDefaults() {
        Written written = yaml("""
                executors:
                  defaults:
                  pools:
                    mail:
                    Audit_Log: {}
                    2fa: ~
                """);

        assertThat(written.pools().keySet()).containsExactlyInAnyOrder("mail", "Audit_Log", "2fa");
        assertThat(written.settings("Audit_Log").maxSize()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"caller-runs", "CALLER_RUNS", "callerRuns", "Caller-Runs "})
    void anEnumValueTakesAnySpelling(String value) {
        assertThat(properties("executors.pools.a.rejection-policy=" + value)
                        .settings("a")
                        .rejectionPolicy())
                .isEqualTo(RejectionPolicy.CALLER_RUNS);
    }

    @ParameterizedTest
    @CsvSource({
        "30s,PT30S",
        "30S,PT30S",
        "30 s,PT30S",
        "30 seconds,PT30S",
        "1.5s,PT1.5S",
        "250ms,PT0.25S",
        "2m,PT2M",
        "2 min,PT2M",
        "1hr,PT1H",
        "1 day,PT24H",
        "PT1M30S,PT90S",
        "500us,PT0.0005S",
        "0,PT0S"
    })
    void aTimeTakesBootsFormsAndThoseOfProse(String value, Duration expected) {
        assertThat(properties("executors.pools.a.keep-alive=" + value)
                        .settings("a")
                        .keepAlive())
                .isEqualTo(expected);
    }

    @Test
    void aDefaultAppliesWhereItSuitsAndIsNotSet() {
        Written written = yaml("""
                executors:
                  defaults: { block-timeout: None, queue-capacity: 5 }
                  pools:
                    batch: { rejection-policy: block }
                    web: { queue-capacity: 6 }
                """);

        assertThat(written.settings("batch").blockTimeout()).isEqualTo(PoolSettings.NONE);
        assertThat(written.settings("batch").queueCapacity()).isEqualTo(5);
        assertThat(written.settings("web").blockTimeout()).isEqualTo(Duration.ofSeconds(10));
        assertThat(written.settings("web").queueCapacity()).isEqualTo(6);
    }

    @Test
    void decoratorListsAreReplacedWholeAndKeepTheirOrder() {
        Written written = yaml("""
                        executors:
                          defaults: { task-decorators: [tenant] }
                          pools:
                            inherits:
                            empty: { task-decorators: [] }
                            every: { task-decorators: all }
                            commas: { task-decorators: "b, a" }
                            replaced: { task-decorators: [x, y, z] }
                        """)
                .variables(
                        "EXECUTORS_POOLS_REPLACED_TASK_DECORATORS_1_=a", "EXECUTORS_POOLS_REPLACED_TASKDECORATORS_0=b");
        Map<String, DeclaredPool> pools = written.pools();

        assertThat(pools.get("inherits").taskDecorators()).containsExactly("tenant");
        assertThat(pools.get("empty").taskDecorators()).isEmpty();
        assertThat(pools.get("every").taskDecorators()).isNull();
        assertThat(pools.get("commas").taskDecorators()).containsExactly("b", "a");
        assertThat(pools.get("replaced").taskDecorators()).containsExactly("b", "a");
        assertThat(yaml(MONTH_END).pools().get("month-end").taskDecorators()).isNull();
    }

    @Test
    void aListOutsideYamlMayKeepItsBracketsAndQuotes() {
        Map<String, DeclaredPool> pools = properties(
                        "executors.pools.two.task-decorators=['b', 'a']", "executors.pools.no.task-decorators=[]")
                .pools();

        assertThat(pools.get("two").taskDecorators()).containsExactly("b", "a");
        assertThat(pools.get("no").taskDecorators()).isEmpty();
    }

    @Test
    void aFaultFoundElsewhereGetsThePropertysOrigin() {
        Declarations declarations = yaml("""
                        executors:
                          default-pool: mail
                          defaults:
                            taskDecorators: [tenant]
                          pools:
                            mail:
                              max-size: 2
                        """).bind();
        DeclaredPool mail = declarations.pools().get("mail");

        assertThat(List.of("executors.default-pool", mail.property("task-decorators"), mail.property(), "other"))
                .map(property ->
                        declarations.fault(property, "is wrong", "Fix it.").toString())
                .containsExactly(
                        "executors.default-pool (application.yml:2) is wrong. Fix it.",
                        "executors.defaults.task-decorators (application.yml:4) is wrong. Fix it.",
                        "executors.pools.mail (application.yml:7) is wrong. Fix it.",
                        "other is wrong. Fix it.");
    }

    @Test
    void bindingAgainSeesARemovedKey() {
        Map<String, Object> live = new HashMap<>(Map.of("executors.pools.month-end.maxSize", 9));
        Written written = yaml(MONTH_END).source(new MapPropertySource("live", live));
        assertOverridden(written);

        live.clear();

        assertThat(written.settings("month-end").maxSize()).isEqualTo(4);
    }

    @Test
    void workOnTheSourcesGrowsInStepWithThePools() {
        assertThat(namesReadFor(1_000)).isLessThanOrEqualTo(100 * namesReadFor(10) + 1_000);
    }

    private static long namesReadFor(int pools) {
        Map<String, Object> values = new HashMap<>(Map.of("pool-size", "3"));
        for (int i = 0; i < pools; i++) {
            values.put("executors.pools.pool-" + i + ".maxSize", "${pool-size}");
            values.put("executors.pools.pool-" + i + ".keepAlive", "${missing:5s}");
        }
        AtomicLong read = new AtomicLong();
        Written written = new Written().source(new MapPropertySource("counted", values) {
            @Override
            public String[] getPropertyNames() {
                read.addAndGet(values.size());
                return super.getPropertyNames();
            }

            @Override
            public Object getProperty(String name) {
                read.incrementAndGet();
                return super.getProperty(name);
            }
        });
        assertThat(written.pools()).hasSize(pools);
        return read.get();
    }
}
