package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class VirtualPoolTest {
    private static String threadOf(GovernedExecutor pool) {
        return pool.submit(() -> Thread.currentThread().toString()).join();
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void anOlderJavaRefusesTheKindInTheReport() {
        application("pools.calls.kind=virtual")
                .run(context -> assertThat(report(context)).contains("executors.pools.calls.kind", "Java 21"));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void theKindAloneDecidesWhatAPoolRunsOn() {
        for (boolean boots : new boolean[] {true, false}) {
            application("pools.calls.kind=virtual", "pools.mail.max-size=1", "pools.jobs.kind=scheduled")
                    .withPropertyValues("spring.threads.virtual.enabled=" + boots)
                    .run(context -> {
                        assertThat(threadOf(pool(context, "calls")))
                                .startsWith("VirtualThread[")
                                .contains("calls-");
                        assertThat(threadOf(pool(context, "mail"))).startsWith("Thread[");
                        assertThat(threadOf(pool(context, "jobs"))).startsWith("Thread[");
                    });
        }
    }
}
