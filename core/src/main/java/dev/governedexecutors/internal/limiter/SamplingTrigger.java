package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import java.util.concurrent.TimeUnit;

/** Tells the limiter's owner when to take a sample for its diagnosis. */
final class SamplingTrigger {
    private static final long PERIOD = TimeUnit.SECONDS.toNanos(1);
    private static final long BETWEEN_SATURATIONS = TimeUnit.SECONDS.toNanos(10);

    private final LimiterOwner owner;
    private final HousekeepingAlarm alarm;
    private final DeferredActions actions;

    private long lastAt;
    private long lastActivity;
    private long nextSaturationAt;
    private boolean filledUp;

    SamplingTrigger(LimiterOwner owner, HousekeepingAlarm alarm, DeferredActions actions, long now) {
        this.owner = owner;
        this.alarm = alarm;
        this.actions = actions;
        this.lastAt = now;
    }

    /** A ticket found no room. The owner hears of it right away, but not on the submitter's thread. */
    void noteFull(long now) {
        if (now >= nextSaturationAt) {
            nextSaturationAt = now + BETWEEN_SATURATIONS;
            filledUp = true;
            alarm.setBy(now);
        }
    }

    /**
     * Returns when it wants to be called again.
     *
     * @param activity a count that rises whenever a ticket comes or finishes
     */
    long sampleIfDue(long activity, boolean busy, long now) {
        if (filledUp) {
            actions.add(Action.Kind.WAKE, owner::filledUp);
            filledUp = false;
        }
        if (activity == lastActivity && !busy && !owner.needsSamples()) {
            return Ticker.NEVER;
        }
        if (now - lastAt >= PERIOD) {
            actions.add(Action.Kind.WAKE, owner::sampleDue);
            lastAt = now;
            lastActivity = activity;
        }
        return Math.max(lastAt + PERIOD, now + HousekeepingAlarm.PERIOD);
    }
}
