package dev.governedexecutors.autoconfigure.health;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** Down only for what a restart would cure. Load is not: restarting a busy instance overloads the others. */
final class PoolHealth implements HealthIndicator, ApplicationListener<ContextClosedEvent> {
    private final GovernedExecutors executors;
    private final ApplicationContext context;
    private volatile boolean closing;

    PoolHealth(GovernedExecutors executors, ApplicationContext context) {
        this.executors = executors;
        this.context = context;
    }

    @Override
    public Health health() {
        Map<String, String> broken = new TreeMap<>();
        for (GovernedExecutor pool : executors.pools()) {
            PoolSnapshot now = pool.snapshot();
            if (now.state() == PoolSnapshot.State.TERMINATED && !closing && isStillRegistered(pool)) {
                broken.put(pool.name(), now.state().toString());
            } else if (now.diagnosis().has(Diagnosis.Code.STARVATION)) {
                broken.put(pool.name(), Diagnosis.Code.STARVATION.toString());
            }
        }
        return (broken.isEmpty() ? Health.up() : Health.down().withDetails(broken)).build();
    }

    /** A pool made in code leaves as it terminates, which may have been since it was listed. */
    private boolean isStillRegistered(GovernedExecutor pool) {
        return executors.find(pool.name()).filter(pool::equals).isPresent();
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's events arrive here too.
        if (context.equals(event.getApplicationContext())) {
            closing = true;
        }
    }
}
