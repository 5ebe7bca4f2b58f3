package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.concurrent.Alarm;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.util.concurrent.TimeUnit;

/**
 * When the {@link Housekeeper} comes next. The one alarm is set for the earliest thing due, so timing a ticket allocates
 * nothing, and an idle pool sets none.
 */
record HousekeepingAlarm(Alarm alarm, LiveSettings settings) {
    static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(250);

    /** How soon it takes up a step that failed. */
    static final long RETRY = TimeUnit.MILLISECONDS.toNanos(10);

    long dueAt() {
        return alarm.dueAt();
    }

    void set(long time) {
        alarm.set(time);
    }

    void setBy(long time) {
        alarm.setBy(time);
    }

    /** Sees that a round comes soon, and before the deadline of any ticket that enters the submission queue until then. */
    void keepRunning(long now) {
        alarm.setBy(now + Math.min(PERIOD, settings.get().deadline()));
    }

    boolean wouldMissDeadlines() {
        return settings.get().deadline() < Ticker.NEVER && alarm.dueAt() == Ticker.NEVER;
    }
}
