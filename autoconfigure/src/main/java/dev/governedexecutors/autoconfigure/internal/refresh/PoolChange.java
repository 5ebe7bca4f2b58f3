package dev.governedexecutors.autoconfigure.internal.refresh;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.autoconfigure.internal.settings.DeclaredPool;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * The difference between two declarations of a running pool. Only that is applied, so a change made by hand outlasts a
 * refresh that is about something else.
 */
record PoolChange(GovernedExecutor pool, DeclaredPool declared, PoolSettings before, PoolSettings after) {
    /** Ways to say one thing, which therefore change together. */
    private static final Set<Setting> SIZE =
            Set.of(Setting.MAX_SIZE, Setting.SIZING_WAIT_TIME, Setting.SIZING_COMPUTE_TIME);

    void applyTo(SettingsBuilder<?> settings) {
        List<Setting> changed = changed();
        changed.forEach(settings::unset);
        changed.stream().filter(after::isSet).forEach(setting -> settings.set(setting, after.get(setting)));
    }

    List<Setting> changed() {
        // A declaration with no max-size takes it from core-size, as it would at the next start.
        boolean resized = SIZE.stream().anyMatch(this::differs) || before.maxSize() != after.maxSize();
        return Arrays.stream(Setting.values())
                .filter(setting -> setting.isLive(before.kind()))
                .filter(setting -> SIZE.contains(setting) ? resized : differs(setting))
                .toList();
    }

    private boolean differs(Setting setting) {
        return before.isSet(setting) != after.isSet(setting)
                || (after.isSet(setting) && !before.get(setting).equals(after.get(setting)));
    }
}
