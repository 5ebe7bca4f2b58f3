package dev.governedexecutors.autoconfigure.internal.settings;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Lays the running pools' settings out as {@link ExecutorsProperties}, for Boot's {@code configprops} endpoint. */
public final class SettingsInForce {
    private SettingsInForce() {}

    public static ExecutorsProperties of(Declarations declarations, List<PoolSettings> pools) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        values.put(Keys.DEFAULT_POOL, declarations.defaultPool());
        values.put(Keys.DEFAULT_SCHEDULER, declarations.defaultScheduler());
        values.put(Keys.WRITABLE, declarations.endpointIsWritable());
        values.put(Keys.UNGOVERNED, declarations.ungoverned());
        values.put(Keys.INLINE, declarations.inline());
        values.put(Keys.OBSERVE, declarations.observes());
        for (PoolSettings pool : pools) {
            DeclaredPool declared = declarations.pools().get(pool.name());
            if (declared == null) {
                continue;
            }
            String prefix = Keys.POOLS + "[" + pool.name() + "].";
            for (Setting setting : Setting.values()) {
                boolean unset = !setting.takesNone() && pool.get(setting).equals(PoolSettings.NONE);
                values.put(prefix + setting.key(), unset ? null : pool.text(setting));
            }
            values.put(prefix + Keys.TASK_DECORATORS, declared.taskDecorators());
            values.put(prefix + Keys.DEADLINE_HEADER, declared.deadlineHeader());
            values.put(prefix + Keys.LIMITED_BY, declared.limitedBy());
        }
        for (int i = 0; i < declarations.requests().size(); i++) {
            RequestRule rule = declarations.requests().get(i);
            String prefix = Keys.REQUESTS + "[" + i + "].";
            values.put(prefix + Keys.PATH, rule.path());
            values.put(prefix + Keys.METHODS, String.join(",", new TreeSet<>(rule.methods())));
            values.put(prefix + Keys.POOL, requireNonNullElse(rule.pool(), "none"));
            values.put(prefix + Keys.PRIORITY, rule.priority());
            values.put(prefix + Keys.TENANT_HEADER, rule.tenantHeader());
        }
        MapConfigurationPropertySource source = new MapConfigurationPropertySource();
        values.forEach((key, value) -> {
            if (value != null) {
                source.put(Keys.ROOT + "." + key, value);
            }
        });
        return new Binder(source).bindOrCreate(Keys.ROOT, ExecutorsProperties.class);
    }
}
