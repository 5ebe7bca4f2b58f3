package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;

/** The number of slots. It is {@code max-size}, unless queue-first growth or the adaptive limit holds it lower. */
final class ConcurrencyLimit {
    private final LiveSettings settings;

    /** How far queue-first growth has come. */
    private int grown;

    private int adaptive = Integer.MAX_VALUE;
    private int value;

    ConcurrencyLimit(LiveSettings settings) {
        this.settings = settings;
        update();
    }

    int get() {
        return value;
    }

    boolean canGrow() {
        return grown < settings.get().maxSize();
    }

    void grow() {
        grown++;
        update();
    }

    /** Growth lasts only as long as the runners that it started. */
    void shrinkTo(int runners) {
        grown = Math.min(grown, runners);
        update();
    }

    /** {@link Integer#MAX_VALUE} lifts the adaptive limit. */
    void adaptTo(int slots) {
        adaptive = slots;
        update();
    }

    /** Also follows a change of the settings. */
    void update() {
        EffectiveSettings now = settings.get();
        grown = Math.max(now.leastLimit(), Math.min(grown, now.maxSize()));
        value = Math.min(grown, adaptive);
    }
}
