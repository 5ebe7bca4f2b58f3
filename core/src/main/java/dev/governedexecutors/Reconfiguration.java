package dev.governedexecutors;

import dev.governedexecutors.InvalidSettingsException.Fault;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A running pool's settings, being changed. */
final class Reconfiguration extends SettingsBuilder<Reconfiguration> {
    private final PoolSettings before;

    /** A default can follow another setting, as max-size follows core-size. A live change must not move it. */
    private final Map<Setting, Object> kept = new EnumMap<>(Setting.class);

    Reconfiguration(PoolSettings before) {
        super(before.name());
        this.before = before;
        for (Setting setting : Setting.values()) {
            kept.put(setting, before.get(setting));
            if (before.isSet(setting) && setting == Setting.BLOCK_TIMEOUT) {
                // It has no meaning once the policy has changed, which is no reason to refuse that change.
                fallback(setting, before.get(setting));
            } else if (before.isSet(setting)) {
                super.set(setting, before.get(setting));
            }
        }
    }

    @Override
    Reconfiguration self() {
        return this;
    }

    /** A size given now replaces one derived before. */
    @Override
    public Reconfiguration set(Setting setting, Object value) {
        if (setting == Setting.MAX_SIZE && before.isSet(Setting.SIZING_WAIT_TIME)) {
            unset(Setting.SIZING_WAIT_TIME).unset(Setting.SIZING_COMPUTE_TIME);
        }
        forgetDerivedSize(setting);
        return super.set(setting, value);
    }

    @Override
    public Reconfiguration unset(Setting setting) {
        kept.remove(setting);
        forgetDerivedSize(setting);
        return super.unset(setting);
    }

    /** Sizing is another way to name max-size. */
    private void forgetDerivedSize(Setting named) {
        if (named == Setting.SIZING_WAIT_TIME || named == Setting.SIZING_COMPUTE_TIME) {
            kept.remove(Setting.MAX_SIZE);
        }
    }

    @Override
    Map<Setting, Object> kept() {
        return kept;
    }

    @Override
    public PoolSettings settings() {
        PoolSettings after = super.settings();
        List<Fault> faults = new ArrayList<>();
        for (Setting setting : Setting.values()) {
            if (!after.get(setting).equals(before.get(setting)) && !setting.isLive(before.kind())) {
                faults.add(new Fault(
                        setting,
                        "is " + before.text(setting) + ", and cannot change while a " + before.kind() + " pool runs",
                        "Leave it, or restart the application."));
            }
        }
        if (!faults.isEmpty()) {
            throw new InvalidSettingsException(before.name(), faults);
        }
        return after;
    }
}
