package dev.governedexecutors.autoconfigure.internal.actuator;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPools;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.internal.ungoverned.UngovernedExecutors;
import dev.governedexecutors.spi.HostedPool;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** The operations of the {@code executors} endpoint that are the same over HTTP and JMX. */
class PoolsEndpoint extends ExecutorsEndpoint {
    private final GovernedExecutors executors;
    private final SettingOrigins origins;
    private final UngovernedExecutors ungoverned;
    private final ObjectProvider<ObservedPools> observed;
    private final ShowValues showValues;

    PoolsEndpoint(
            GovernedExecutors executors,
            SettingOrigins origins,
            UngovernedExecutors ungoverned,
            ObjectProvider<ObservedPools> observed,
            ShowValues showValues) {
        this.executors = executors;
        this.origins = origins;
        this.ungoverned = ungoverned;
        this.observed = observed;
        this.showValues = showValues;
    }

    @Override
    @ReadOperation
    public Map<String, Object> pools() {
        Fields pools = new Fields();
        for (GovernedExecutor pool : executors.pools()) {
            pools.put(pool.name(), PoolReport.summary(pool.snapshot()));
        }
        Fields others = new Fields();
        observed.ifAvailable(
                all -> all.pools().forEach(pool -> others.put(pool.name(), DiagnosisReport.observed(pool))));
        return new Fields().and("pools", pools).and("observed", others).and("ungoverned", ungoverned.report());
    }

    @Override
    @ReadOperation
    public @Nullable Map<String, Object> pool(@Selector String name) {
        return detail(name, showValues.overJmx());
    }

    @Nullable
    Map<String, Object> detail(String name, SecurityContext security) {
        return detail(name, showValues.overHttp(security));
    }

    private @Nullable Map<String, Object> detail(String name, boolean withValues) {
        return executors
                .find(name)
                .map(pool -> PoolReport.detail((HostedPool) pool, origins, withValues))
                .orElse(null);
    }
}
