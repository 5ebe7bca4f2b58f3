package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.Action;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.settings.LiveSettings;

/**
 * Drops, times out and cancels accepted tickets, and never in silence: each is counted, and whoever waits is told. Each
 * method queues its notice before it changes the ticket, so that running out of memory cannot lose a future.
 */
record DropHandler(
        LiveSettings settings,
        SlotAllocator allocator,
        ScheduleQueue schedules,
        StatsCounter stats,
        LossLog log,
        DeferredActions actions) {

    /** Drops a ticket that is queued or granted. */
    void drop(Ticket ticket, Loss loss, long now) {
        Reason reason = loss.details().reason();
        notifyLoss(ticket);
        allocator.settle(ticket, Outcome.DROPPED, reason, loss);
        if (reason == Reason.EVICTED || reason == Reason.EXPIRED) {
            stats.countTurnedAway();
        }
        log.logLoss(loss, now);
    }

    /** Interrupts a ticket that has run too long, and fails it unless it has an outcome already. */
    void timeOut(Ticket ticket, Slot slot, Loss loss, long now) {
        if (ticket.state() == Ticket.RUNNING) {
            notifyLoss(ticket);
            allocator.settle(ticket, Outcome.TIMED_OUT, null, loss);
            log.logLoss(loss, now);
        }
        if (!slot.hasTimedOut() || !slot.isInterruptPending()) {
            interrupt(slot);
        }
        slot.markTimedOut(now);
    }

    void interrupt(Slot slot) {
        if (slot.isInterruptible()) {
            actions.add(Action.Kind.INTERRUPT, slot::deliverInterrupt);
            slot.requestInterrupt();
        }
    }

    /** Settles a ticket as cancelled, and ends its schedule. Returns false if it had an outcome already. */
    boolean cancel(Ticket ticket, Object result, boolean mayInterrupt) {
        byte state = ticket.state();
        Schedule schedule = ticket.schedule();
        if (state == Ticket.DONE || (state == Ticket.LINGERING && schedule == null)) {
            return false;
        }
        // The thread of a fork-join task may be helping with the forks of any other.
        boolean interrupts = mayInterrupt
                && state == Ticket.RUNNING
                && !ticket.isCall()
                && settings.get().kind() != PoolKind.FORK_JOIN;
        Slot slot = interrupts ? requireNonNull(ticket.slot()) : null;
        // The canceller sends the interrupt after the notice, unless the notice may block.
        Action interrupt = slot == null
                ? null
                : new Action(
                        ticket.hasCallbacks() ? Action.Kind.INTERRUPT : Action.Kind.CALLBACK, slot::deliverInterrupt);
        notifyLoss(ticket);
        if (slot != null && interrupt != null) {
            actions.add(interrupt);
            slot.requestInterrupt();
        }
        if (schedule != null) {
            endSchedule(ticket, schedule, result);
        }
        return state == Ticket.DELAYED || allocator.settle(ticket, Outcome.CANCELLED, null, result);
    }

    /** A run that is queued or running is left as it is. One that is not yet due was never submitted, and is not counted. */
    void endSchedule(Ticket ticket, Schedule schedule, Object result) {
        schedules.end(schedule);
        if (ticket.state() == Ticket.DELAYED) {
            ticket.decide(result);
            ticket.setState(Ticket.DONE);
            ticket.clear();
        }
    }

    private void notifyLoss(Ticket ticket) {
        Runnable notice = ticket.lossNotice();
        if (notice != null) {
            actions.add(Action.Kind.CALLBACK, notice);
        } else if (ticket.isCall() && ticket.isWaiting() && ticket.callWait().parksItsCaller()) {
            actions.add(ticket.callWait().signal());
        }
    }
}
