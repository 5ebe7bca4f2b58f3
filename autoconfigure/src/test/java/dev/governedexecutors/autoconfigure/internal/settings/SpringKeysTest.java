package dev.governedexecutors.autoconfigure.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpringKeysTest {

    @Test
    void aPoolTakesTheDefaultHeaderAndDataSourceUnlessItSaysNone() {
        Map<String, DeclaredPool> pools = Written.properties(
                        "executors.defaults.deadlineHeader=X-Deadline",
                        "executors.defaults.limited_by=db",
                        "executors.pools.a=",
                        "executors.pools.b.deadline-header=none")
                .variables("EXECUTORS_POOLS_B_LIMITED_BY=none")
                .pools();

        assertThat(pools.get("a").deadlineHeader()).isEqualTo("X-Deadline");
        assertThat(pools.get("a").limitedBy()).isEqualTo("db");
        assertThat(pools.get("b").deadlineHeader()).isNull();
        assertThat(pools.get("b").limitedBy()).isNull();
    }

    @Test
    void aHeaderNameThatNoRequestCouldCarryIsAFault() {
        assertThat(Written.properties("executors.pools.a.deadline-header=X-Deadline: 800ms")
                        .faults())
                .singleElement()
                .asString()
                .contains("which is not a header name");
    }

    @Test
    void sizingBindsInEverySpelling() {
        List<Written> spellings = List.of(
                Written.yaml("executors.pools.month-end:\n  sizing: { wait-time: 160ms, computeTime: 40ms }"),
                Written.properties(
                        "executors.defaults.sizing.wait_time=160ms",
                        "executors.defaults.sizing.compute-time=40ms",
                        "executors.pools.month-end="),
                Written.properties("executors.pools.month-end=")
                        .variables(
                                "EXECUTORS_POOLS_MONTHEND_SIZING_WAITTIME=160ms",
                                "EXECUTORS_POOLS_MONTH_END_SIZING_COMPUTE_TIME=40ms"));

        assertThat(spellings)
                .allSatisfy(written -> assertThat(written.settings("month-end").maxSize())
                        .isEqualTo(5 * Runtime.getRuntime().availableProcessors()));
    }
}
