package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.internal.diagnosis.Findings;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.spi.PoolHost;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Changes a running pool's settings: checked whole outside the limiter's locks, then applied whole under both. */
final class Reconfigurer {
    private final Limiter limiter;
    private final Findings findings;
    private final PoolHost host;

    Reconfigurer(PoolContext pool, PoolHost host) {
        this.limiter = pool.limiter();
        this.findings = pool.findings();
        this.host = host;
    }

    /** The monitor keeps one change from undoing another. No task, submitter or timer ever waits for it. */
    synchronized void reconfigure(Consumer<SettingsBuilder<?>> change) {
        PoolSettings before = limiter.settings().source();
        PoolSettings after = before.changedBy(change);
        host.reconfigure(after, () -> limiter.reconfigure(after));
        List<Setting> changed = Arrays.stream(Setting.values())
                .filter(setting -> !before.get(setting).equals(after.get(setting)))
                .toList();
        changed.forEach(setting -> findings.changed(setting, before.text(setting), after.text(setting)));
        String changes = changed.stream()
                .map(setting -> setting + " " + before.text(setting) + " -> " + after.text(setting))
                .collect(Collectors.joining(", "));
        if (!changes.isEmpty()) {
            Log.write(log -> log.info("Pool '{}' was changed: {}.", after.name(), changes));
        }
    }
}
