package dev.governedexecutors.autoconfigure.internal.health;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down only for a deadlock that a pool cannot break, which a restart would cure. Load is no reason: restarting a busy instance overloads the others. */
record PoolHealth(GovernedExecutors executors) implements HealthIndicator {
    @Override
    public Health health() {
        Map<String, String> broken = new TreeMap<>();
        for (GovernedExecutor pool : executors.pools()) {
            if (pool.snapshot().diagnosis().isDeadlocked()) {
                broken.put(pool.name(), Diagnosis.Code.STARVATION.toString());
            }
        }
        return (broken.isEmpty() ? Health.up() : Health.down().withDetails(broken)).build();
    }
}
