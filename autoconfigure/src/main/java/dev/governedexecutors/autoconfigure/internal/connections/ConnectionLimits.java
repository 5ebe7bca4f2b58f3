package dev.governedexecutors.autoconfigure.internal.connections;

import com.zaxxer.hikari.HikariDataSource;
import dev.governedexecutors.InvalidSettingsException;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.internal.settings.Declarations;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import dev.governedexecutors.autoconfigure.internal.settings.WrongSettingsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** {@code limited-by}: holds pools to the connections of their DataSource, without opening one. */
public final class ConnectionLimits {
    private static final String KEY = "limited-by";
    private static final boolean HIKARI =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", ConnectionLimits.class.getClassLoader());

    private final Declarations declarations;
    private final ConfigurableListableBeanFactory beans;

    /** Equal for two beans that lead to one connection pool. */
    private record Connections(Object pool, int count) {}

    public ConnectionLimits(Declarations declarations, ConfigurableListableBeanFactory beans) {
        this.declarations = declarations;
        this.beans = beans;
    }

    /** The pool's builder. Only a pool that takes its size from the DataSource has that bean created first. */
    public PoolBuilder builder(DeclaredPool pool) {
        String source = pool.limitedBy();
        if (source == null || isSized(pool.builder().settings())) {
            return pool.builder();
        }
        try {
            Connections connections = connections(source);
            if (connections != null) {
                PoolBuilder sized = pool.builder().maxSize(connections.count());
                sized.settings();
                return sized;
            }
        } catch (InvalidSettingsException ignored) {
            // Such as a core-size above the connections, which the check then reports with its figures.
        } catch (BeansException failure) {
            if (!failure.contains(BeanCurrentlyInCreationException.class)) {
                throw failure;
            }
            throw new WrongSettingsException(List.of(declarations.fault(
                    pool.property(KEY),
                    "names '" + source + "', which needs pool '" + pool.name() + "' before it can give it a size",
                    "Set " + pool.property() + ".max-size, or inject the pool there with @Lazy.")));
        }
        return pool.builder();
    }

    private static boolean isSized(PoolSettings settings) {
        return Arrays.stream(Setting.values())
                .filter(settings::isSet)
                .anyMatch(
                        setting -> setting == Setting.MAX_SIZE || setting.key().startsWith("sizing."));
    }

    /** What is wrong if the pools had these sizes, given the connections as they are now. */
    public List<SettingFault> faults(ToIntFunction<String> maxSizeOfPool) {
        return faults(declarations.pools().values(), maxSizeOfPool);
    }

    /** The limited pools that draw on the same connections as this one, itself included. */
    List<DeclaredPool> sharingWith(DeclaredPool pool, Collection<DeclaredPool> pools) {
        Connections own = connectionsOf(pool);
        return pools.stream()
                .filter(other -> own != null && own.equals(connectionsOf(other)))
                .toList();
    }

    private @Nullable Connections connectionsOf(DeclaredPool pool) {
        String source = pool.limitedBy();
        return source == null ? null : connections(source);
    }

    /** As {@link #faults(ToIntFunction)}, among these pools alone. */
    List<SettingFault> faults(Collection<DeclaredPool> among, ToIntFunction<String> maxSizeOfPool) {
        List<SettingFault> faults = new ArrayList<>();
        Map<Connections, List<DeclaredPool>> sharing = new LinkedHashMap<>();
        for (DeclaredPool pool : among) {
            String source = pool.limitedBy();
            if (source != null) {
                Connections connections = connections(source);
                if (connections == null) {
                    faults.add(unusable(pool, source));
                } else {
                    sharing.computeIfAbsent(connections, unused -> new ArrayList<>())
                            .add(pool);
                }
            }
        }
        sharing.forEach((connections, pools) -> {
            long wanted = pools.stream()
                    .mapToLong(pool -> maxSizeOfPool.applyAsInt(pool.name()))
                    .sum();
            if (wanted > connections.count()) {
                String shares = pools.stream()
                        .map(pool -> pool.name() + " " + maxSizeOfPool.applyAsInt(pool.name()))
                        .collect(Collectors.joining(", "));
                faults.add(declarations.fault(
                        pools.get(0).property(KEY),
                        "names '" + pools.get(0).limitedBy() + "', which has " + connections.count()
                                + " connections, but its pools can run " + wanted + " tasks at once (" + shares + ")",
                        "Set max-size so that they add up to at most " + connections.count()
                                + ", or raise the DataSource's maximum-pool-size."));
            }
        });
        return faults.stream().distinct().toList();
    }

    private SettingFault unusable(DeclaredPool pool, String source) {
        if (isDataSource(source)) {
            return declarations.fault(
                    pool.property(KEY),
                    "names '" + source + "', whose connections cannot be counted, since it is not a HikariCP pool",
                    "Name a HikariCP DataSource, or remove limited-by and set max-size.");
        }
        String[] known = beans.getBeanNamesForType(DataSource.class, true, false);
        return declarations.fault(
                pool.property(KEY),
                "names '" + source + "', which is not a DataSource bean",
                known.length == 0
                        ? "Define that bean, or remove limited-by."
                        : "Use one of: " + String.join(", ", known) + ".");
    }

    private boolean isDataSource(String name) {
        return beans.containsBean(name) && beans.getBean(name) instanceof DataSource;
    }

    private @Nullable Connections connections(String name) {
        return HIKARI && isDataSource(name) ? Hikari.behind(beans.getBean(name, DataSource.class)) : null;
    }

    /** Apart, so that it is loaded only where HikariCP is. */
    private static final class Hikari {
        static @Nullable Connections behind(DataSource source) {
            HikariDataSource pool = HikariPools.behind(source);
            return pool == null ? null : new Connections(pool, HikariPools.sizeOf(pool));
        }
    }
}
