package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.settings.LiveSettings;

/**
 * Does what time makes due: expiry, timeouts, schedules, and whatever an earlier step had to leave. It comes four times a
 * second while the limiter holds tickets, and whenever something is due in between.
 */
final class Housekeeper {
    /** The most tickets that one job deals with in one hold of the lock. The rest wait for the next, which follows at once. */
    static final int BATCH = 256;

    private final LiveSettings settings;
    private final SlotAllocator allocator;
    private final ScheduleQueue schedules;
    private final RunnerRegistry runners;
    private final Dispatcher dispatcher;
    private final RefusalFactory refusals;
    private final DropHandler drops;

    private long nextReminderAt;

    Housekeeper(
            LiveSettings settings,
            SlotAllocator allocator,
            ScheduleQueue schedules,
            RunnerRegistry runners,
            Dispatcher dispatcher,
            RefusalFactory refusals,
            DropHandler drops) {
        this.settings = settings;
        this.allocator = allocator;
        this.schedules = schedules;
        this.runners = runners;
        this.dispatcher = dispatcher;
        this.refusals = refusals;
        this.drops = drops;
    }

    /** Under both locks. Returns when something will next be due. */
    long run(long now) {
        long next = Math.min(expire(now), timeOut(now));
        return Math.min(next, Math.min(submitDueRuns(now), reviewRunners(now)));
    }

    private long reviewRunners(long now) {
        runners.pauseStarts(false);
        runners.replaceBlocked(now - HousekeepingAlarm.PERIOD);
        // These look at every runner, and rounds can come far more often than once a period.
        if (now < nextReminderAt) {
            return runners.mayNeedReminders() ? nextReminderAt : Ticker.NEVER;
        }
        Runner failed = runners.firstThatFailedToStart();
        if (failed != null) {
            dispatcher.startFailed(failed, null, now);
        }
        runners.remindIdle();
        nextReminderAt = now + HousekeepingAlarm.PERIOD;
        return Ticker.NEVER;
    }

    private long expire(long now) {
        Loss loss = null;
        Ticket ticket = allocator.firstToExpire();
        for (int i = 0; i < BATCH && ticket != null && ticket.deadline() <= now; i++) {
            loss = refusals.sameOrNew(loss, Reason.EXPIRED, ticket, now);
            drops.drop(ticket, loss, now);
            ticket = allocator.firstToExpire();
        }
        return ticket == null ? Ticker.NEVER : ticket.deadline();
    }

    private long timeOut(long now) {
        long timeout = settings.get().runTimeout();
        if (timeout >= Ticker.NEVER) {
            return Ticker.NEVER;
        }
        Loss loss = null;
        long next = Ticker.NEVER;
        LinkedQueue<Slot> slots = allocator.slots();
        for (Slot slot = slots.first(); slot != null; slot = slots.after(slot)) {
            Ticket ticket = slot.ticket();
            if (ticket == null || ticket.isLongLived()) {
                continue;
            }
            // A retry loop may swallow the interrupt and try again, so each further run-timeout brings another.
            long dueAt = slot.hasTimedOut()
                    ? slot.timedOutAt() + Math.max(timeout, HousekeepingAlarm.PERIOD)
                    : slot.startedAt() + timeout;
            if (dueAt > now) {
                next = Math.min(next, dueAt);
            } else {
                loss = refusals.sameOrNew(loss, Reason.TIMED_OUT, ticket, now);
                drops.timeOut(ticket, slot, loss, now);
            }
        }
        // A round looks at every slot, so a large pool has its timeouts in groups.
        return Math.max(next, now + 200L * slots.size());
    }

    /** Returns when the next run is due. */
    long submitDueRuns(long now) {
        Ticket ticket;
        for (int i = 0; i < BATCH && (ticket = schedules.firstDueBy(now)) != null; i++) {
            allocator.acceptRun(ticket, now);
        }
        return schedules.nextDueAt();
    }
}
