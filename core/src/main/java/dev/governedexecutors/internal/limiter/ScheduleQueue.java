package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/** The schedules that have not ended. Each holds one place, also while its ticket is queued or running. */
final class ScheduleQueue {
    private final Lifecycle lifecycle;
    private final HousekeepingAlarm alarm;
    private final DeferredActions actions;

    // The tickets that wait for their time.
    private final SortedQueue<Ticket> oneOffs = new SortedQueue<>();
    private final SortedQueue<Ticket> periodics = new SortedQueue<>();

    /** Periodic schedules that have not ended, and whose ticket is queued or running. */
    private final LinkedQueue<Schedule> inRun = new LinkedQueue<>();

    private int size;

    /** While winding down, the last moment whose one-off tickets are waited for; else negative. */
    private long cutOff = -1;

    ScheduleQueue(Lifecycle lifecycle, HousekeepingAlarm alarm, DeferredActions actions) {
        this.lifecycle = lifecycle;
        this.alarm = alarm;
        this.actions = actions;
    }

    int size() {
        return size;
    }

    void add(Schedule schedule) {
        size++;
        delay(schedule);
    }

    private void delay(Schedule schedule) {
        schedule.node().value().setState(Ticket.DELAYED);
        queueOf(schedule).add(schedule.node(), schedule.dueAt());
        alarm.setBy(nextDueAt());
    }

    private SortedQueue<Ticket> queueOf(Schedule schedule) {
        return schedule.isPeriodic() ? periodics : oneOffs;
    }

    long nextDueAt() {
        if (lifecycle.state() == State.SUSPENDED) {
            return Ticker.NEVER;
        }
        return Math.min(oneOffs.firstKey(Ticker.NEVER), cutOff < 0 ? periodics.firstKey(Ticker.NEVER) : Ticker.NEVER);
    }

    @Nullable
    Ticket firstDueBy(long now) {
        long due = nextDueAt();
        return due > now ? null : oneOffs.firstKey(Ticker.NEVER) == due ? oneOffs.first() : periodics.first();
    }

    /** Its ticket is being submitted. */
    void beginRun(Schedule schedule) {
        queueOf(schedule).remove(schedule.node());
        if (schedule.isPeriodic()) {
            inRun.add(schedule);
        }
    }

    /** Its ticket has given up its slot or place. Returns whether it will be submitted again. */
    boolean endRun(Schedule schedule) {
        if (schedule.advance()) {
            inRun.remove(schedule);
            delay(schedule);
            return true;
        }
        end(schedule);
        size--;
        return false;
    }

    /** There will be no further run. The place is free at once, unless the ticket is queued or running. */
    void end(Schedule schedule) {
        if (schedule.node().isQueued()) {
            queueOf(schedule).remove(schedule.node());
            size--;
        } else if (schedule.isPeriodic() && !schedule.hasEnded()) {
            inRun.remove(schedule);
        }
        schedule.end(actions);
    }

    void windDown(long lastMoment) {
        cutOff = cutOff < 0 ? lastMoment : cutOff;
    }

    void resume() {
        cutOff = -1;
        alarm.setBy(nextDueAt());
    }

    /** Whether a one-off ticket is still to be waited for. */
    boolean hasWork() {
        return size > 0 && lifecycle.state() != State.SUSPENDED && oneOffs.firstKey(Ticker.NEVER) <= cutOff;
    }

    /** The ticket of some periodic schedule that has not ended. */
    @Nullable
    Ticket anyPeriodic() {
        Schedule running = inRun.first();
        return running != null ? running.node().value() : periodics.first();
    }

    /** The first one-off ticket that waits for its time, or else the first of those that are due too late to wait for. */
    @Nullable
    Ticket firstOneOff(boolean lateOnly) {
        return lateOnly ? oneOffs.ceiling(cutOff + 1) : oneOffs.first();
    }
}
