package dev.governedexecutors.autoconfigure.internal.observed;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.governedexecutors.autoconfigure.internal.connections.HikariPools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** HikariCP's pools, each under the name of its bean. A lazy bean is observed once something else has created it. */
final class HikariLibrary implements Library {
    private final ConfigurableListableBeanFactory beans;
    private final Holders holders;
    private final Set<HikariDataSource> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private @Nullable List<String> awaited;

    HikariLibrary(ConfigurableListableBeanFactory beans, Holders holders) {
        this.beans = beans;
        this.holders = holders;
    }

    @Override
    public List<ObservedPool> newPools() {
        if (awaited == null) {
            awaited = new ArrayList<>(List.of(beans.getBeanNamesForType(DataSource.class, false, false)));
        }
        // A pool's own bean comes before one that only wraps it.
        List<String> created = awaited.stream()
                .filter(beans::containsSingleton)
                .sorted(Comparator.comparing(name -> !(beans.getSingleton(name) instanceof HikariDataSource)))
                .toList();
        awaited.removeAll(created);
        List<ObservedPool> pools = new ArrayList<>();
        for (String name : created) {
            HikariDataSource pool =
                    beans.getSingleton(name) instanceof DataSource source ? HikariPools.behind(source) : null;
            if (pool != null && seen.add(pool)) {
                pools.add(new ObservedPool(
                        name,
                        "hikaricp",
                        () -> figures(pool),
                        new QueueExaminer(ConnectionHolders::describe, new ConnectionHolders(holders)::explain)));
            }
        }
        return pools;
    }

    private static Figures figures(HikariDataSource source) {
        HikariPoolMXBean started = source.getHikariPoolMXBean();
        int max = HikariPools.sizeOf(source);
        return started == null
                ? new Figures(0, max, 0)
                : new Figures(started.getActiveConnections(), max, started.getThreadsAwaitingConnection());
    }
}
