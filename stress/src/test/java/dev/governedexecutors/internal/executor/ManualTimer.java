package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.Timer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** A timer whose alarms ring only by hand, so that the housekeeper cannot come round and make up for a lost wake-up. */
final class ManualTimer implements Timer {
    private final AtomicLong now = new AtomicLong();
    private final long tick;
    private BooleanSupplier housekeeper;

    /** Each reading moves the time on by one tick. */
    ManualTimer(Duration tick) {
        this.tick = tick.toNanos();
    }

    @Override
    public long now() {
        return tick == 0 ? now.get() : now.addAndGet(tick);
    }

    @Override
    public Alarm newAlarm(BooleanSupplier action) {
        // A pool makes the housekeeper's alarm first.
        housekeeper = housekeeper == null ? action : housekeeper;
        return new Alarm() {
            @Override
            protected void reschedule() {}
        };
    }

    @Override
    public void startThread(String name, Runnable body) {
        body.run();
    }

    void ringAfter(Duration time) {
        now.addAndGet(time.toNanos());
        while (!housekeeper.getAsBoolean()) {
            Thread.onSpinWait();
        }
    }
}
