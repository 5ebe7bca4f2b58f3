package dev.governedexecutors.engine;

import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.Setting;
import dev.governedexecutors.SettingsBuilder;
import java.util.Arrays;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Changes a running pool's settings: checked whole outside the pool's locks, then applied whole under both. */
final class Retuning {
    private final Floor floor;
    private final PoolHost host;

    /** Keeps one change from undoing another. No task ever waits for it. */
    private final Lock oneAtATime = new ReentrantLock();

    Retuning(Floor floor, PoolHost host) {
        this.floor = floor;
        this.host = host;
    }

    void reconfigure(Consumer<SettingsBuilder<?>> change) {
        oneAtATime.lock();
        try {
            PoolSettings before = floor.settings;
            PoolSettings after = before.changedBy(change);
            host.reconfigure(after, () -> apply(after));
            String changes = Arrays.stream(Setting.values())
                    .filter(setting -> !before.get(setting).equals(after.get(setting)))
                    .map(setting -> setting + " " + before.text(setting) + " -> " + after.text(setting))
                    .collect(Collectors.joining(", "));
            if (!changes.isEmpty()) {
                Guard.run(() -> Guard.LOG.info("Pool '{}' was changed: {}.", after.name(), changes));
            }
        } finally {
            oneAtATime.unlock();
        }
    }

    private void apply(PoolSettings settings) {
        Tuning tuning = Tuning.of(settings);
        floor.lockAll();
        try {
            long now = floor.clock.now();
            boolean keepsLimit = floor.pace.retune(settings, tuning);
            floor.settings = settings;
            floor.tuning = tuning;
            floor.door.tuning = tuning;
            floor.door.overtaking = false;
            if (!keepsLimit) {
                floor.limit(Math.max(tuning.leastLimit(), Math.min(floor.limit(), tuning.maxSize())));
            }
            floor.pace.refresh(now);
            floor.crew.prestart();
            floor.crew.wakeIdle();
            if (floor.held() > 0) {
                // A new run-timeout or deadline may be due sooner than the alarm.
                floor.patrol.comeBy(now);
            }
        } finally {
            floor.unlock();
        }
    }
}
