package dev.governedexecutors.engine;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock whose alarm rings only by hand, so that the patrol cannot come round and make up for a lost wake-up. */
final class HandClock implements Timekeeper {
    private final AtomicLong now = new AtomicLong();
    private final long tick;
    private volatile Runnable alarm = () -> {};

    /** Each reading moves the time on by one tick. */
    HandClock(Duration tick) {
        this.tick = tick.toNanos();
    }

    @Override
    public long now() {
        return tick == 0 ? now.get() : now.addAndGet(tick);
    }

    @Override
    public Runnable at(long time, Runnable action) {
        // A pool has one alarm, and ignores one that it has replaced.
        alarm = action;
        return () -> {};
    }

    @Override
    public void handOff(Runnable action) {
        action.run();
    }

    void ringAfter(Duration time) {
        now.addAndGet(time.toNanos());
        alarm.run();
    }
}
