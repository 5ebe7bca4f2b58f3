package dev.governedexecutors.autoconfigure.internal.settings;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Setting;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Each limit from YAML: a pool at it runs tasks, and one more is a fault that names the limit. */
class LimitsTest {

    @Test
    void maxSizeEndsAtTenThousand() throws Exception {
        assertLimit("platform", Setting.MAX_SIZE, 10_000);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualPoolsMaxSizeEndsAtAMillion() throws Exception {
        assertLimit("virtual", Setting.MAX_SIZE, 1_000_000);
    }

    @Test
    void queueCapacityEndsAtTenMillion() throws Exception {
        assertLimit("platform", Setting.QUEUE_CAPACITY, 10_000_000);
    }

    @Test
    void poolsEndAtAThousand() {
        assertThat(pools(1_000).pools()).hasSize(1_000);
        assertThat(pools(1_001).faults()).singleElement().asString().contains("1001 pools", "at most 1000");
    }

    private static void assertLimit(String kind, Setting setting, int limit) throws Exception {
        GovernedExecutor pool =
                mail(kind, setting, limit).pools().get("mail").builder().build();
        try {
            assertThat(pool.settings().get(setting)).isEqualTo(limit);
            assertThat(pool.submit(() -> "sent").get()).isEqualTo("sent");
        } finally {
            pool.shutdown(Duration.ofSeconds(30));
        }
        assertThat(mail(kind, setting, limit + 1).faults().stream().map(fault -> fault.replace(",", "")))
                .singleElement()
                .asString()
                .startsWith("executors.pools.mail." + setting.key() + " (application.yml:3)")
                .contains(String.valueOf(limit));
    }

    private static Written mail(String kind, Setting setting, int value) {
        return Written.yaml("executors.pools.mail:\n  kind: " + kind + "\n  " + setting.key() + ": " + value + "\n");
    }

    private static Written pools(int count) {
        return Written.yaml(IntStream.range(0, count)
                .mapToObj(i -> "  pool" + i + ": { max-size: 1 }\n")
                .collect(joining("", "executors.pools:\n", "")));
    }
}
