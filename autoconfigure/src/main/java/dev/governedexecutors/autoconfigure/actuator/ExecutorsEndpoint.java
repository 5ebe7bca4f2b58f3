package dev.governedexecutors.autoconfigure.actuator;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.settings.SettingOrigins;
import dev.governedexecutors.autoconfigure.ungoverned.UngovernedExecutors;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Shows the pools, over HTTP and JMX. Public so that security rules can name it: {@code EndpointRequest.to(...)}. */
@Endpoint(id = ExecutorsEndpoint.ID)
public class ExecutorsEndpoint {
    static final String ID = "executors";

    private final GovernedExecutors executors;
    private final SettingOrigins origins;
    private final ObjectProvider<UngovernedExecutors> ungoverned;
    private final ShowValues showValues;

    ExecutorsEndpoint(
            GovernedExecutors executors,
            SettingOrigins origins,
            ObjectProvider<UngovernedExecutors> ungoverned,
            ShowValues showValues) {
        this.showValues = showValues;
        this.ungoverned = ungoverned;
        this.origins = origins;
        this.executors = executors;
    }

    /** Every pool's figures, in order of name, and the executors that are not governed. */
    @ReadOperation
    public Map<String, Object> pools() {
        Fields pools = new Fields();
        for (GovernedExecutor pool : executors.pools()) {
            pools.put(pool.name(), PoolReport.summary(pool.snapshot()));
        }
        return new Fields().and("pools", pools).and("ungoverned", others());
    }

    Map<String, Object> others() {
        Fields others = new Fields();
        ungoverned.ifAvailable(found -> others.putAll(found.report()));
        return others;
    }

    /** One pool's figures, settings, running tasks and last failure; null, which is a 404, if there is no such pool. */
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
                .map(pool -> PoolReport.detail(pool, origins, withValues))
                .orElse(null);
    }
}
