package dev.governedexecutors.internal.settings;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.internal.concurrent.Padded;

/** The settings in force. Any thread may read them; the limiter replaces them while it holds both of its locks. */
public final class LiveSettings extends Padded {
    private volatile EffectiveSettings current;

    public LiveSettings(PoolSettings settings) {
        this.current = EffectiveSettings.of(settings);
    }

    public EffectiveSettings get() {
        return current;
    }

    public void set(EffectiveSettings settings) {
        current = settings;
    }
}
