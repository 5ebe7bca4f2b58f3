package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.queue.WaitQueue;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Stops a limiter, and disposes of the tickets that will not run, a batch at a time. */
record ShutdownHandler(
        LiveSettings settings,
        Lifecycle lifecycle,
        SlotAllocator allocator,
        WaitQueue queue,
        ScheduleQueue schedules,
        RunnerRegistry runners,
        RefusalFactory refusals,
        DropHandler drops) {

    /** Under both locks. */
    void stop(State next, Predicate<Slot> interrupted, long now) {
        lifecycle.moveTo(next);
        runners.wakeAll();
        if (lifecycle.state() == State.SHUTTING_DOWN) {
            windDown(now);
        }
        interrupt(interrupted);
    }

    void interrupt(Predicate<Slot> chosen) {
        LinkedQueue<Slot> slots = allocator.slots();
        for (Slot slot = slots.first(); slot != null; slot = slots.after(slot)) {
            if (slot.isBusy() && chosen.test(slot)) {
                drops.interrupt(slot);
            }
        }
    }

    void windDown(long now) {
        schedules.windDown(now + settings.get().shutdownTimeout());
    }

    /** Drops a batch of whatever has not started, after showing each ticket to the caller. Returns whether more may be left. */
    boolean dropUnstarted(Consumer<Ticket> beforeDrop, long now) {
        Loss loss = null;
        for (int i = 0; i < Housekeeper.BATCH; i++) {
            Ticket ticket = allocator.granted() > 0 ? allocator.firstGranted() : allocator.firstGrantedCall();
            ticket = ticket != null ? ticket : (Ticket) queue.oldest();
            if (ticket == null) {
                return lifecycle.state() == State.SHUTTING_DOWN && closeSchedules(false, beforeDrop, now);
            }
            loss = refusals.sameOrNew(loss, Reason.SHUTDOWN, ticket, now);
            beforeDrop.accept(ticket);
            Schedule schedule = ticket.schedule();
            if (schedule != null && schedule.isPeriodic() && lifecycle.state() == State.SHUTTING_DOWN) {
                schedules.end(schedule);
            }
            drops.drop(ticket, loss, now);
        }
        return true;
    }

    /**
     * Ends a batch of the periodic schedules, and drops a batch of the one-offs. Returns whether more may be left.
     *
     * @param lateOnly whether to spare the one-offs that are due within {@code shutdown-timeout}
     */
    boolean closeSchedules(boolean lateOnly, Consumer<Ticket> beforeDrop, long now) {
        Loss loss = null;
        for (int i = 0; i < Housekeeper.BATCH; i++) {
            Ticket oneOff = schedules.firstOneOff(lateOnly);
            Ticket ticket = oneOff != null ? oneOff : schedules.anyPeriodic();
            if (ticket == null) {
                return false;
            }
            loss = refusals.sameOrNew(loss, Reason.SHUTDOWN, ticket, now);
            if (!ticket.isWaiting()) {
                // A run in progress finishes, and counts by its own result.
                schedules.end(requireNonNull(ticket.schedule()));
                continue;
            }
            beforeDrop.accept(ticket);
            if (oneOff != null) {
                allocator.acceptRun(ticket, now);
                drops.drop(ticket, loss, now);
            } else {
                drops.cancel(ticket, loss, false);
            }
        }
        return true;
    }
}
