package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Admission.Refused;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.limiter.Runner.Instruction;
import dev.governedexecutors.internal.limiter.Runner.Status;
import dev.governedexecutors.internal.limiter.Ticket.Delivery;
import dev.governedexecutors.internal.settings.LiveSettings;
import org.jspecify.annotations.Nullable;

/**
 * Starts tickets in slots, and takes the slots back. A runner's calls never throw: if a step that allocates fails, the
 * runner is told to ask again.
 */
record Dispatcher(
        LiveSettings settings,
        Lifecycle lifecycle,
        SlotAllocator allocator,
        RunnerRegistry runners,
        OverloadController overload,
        RefusalFactory refusals,
        DropHandler drops,
        StatsCounter stats,
        CompletionRate rate,
        LossLog log,
        HousekeepingAlarm alarm) {

    /** Starts the runner's next ticket, if there is one. */
    @Nullable
    Ticket next(Runner runner, long now) {
        boolean wasIdle = runner.status() == Status.IDLE;
        runners.checkIn(runner, now);
        if (wasIdle && isSurplus(now)) {
            runners.sendToPoll(runner);
            return null;
        }
        return proceed(runner, now);
    }

    /** Tickets that end this fast are shorter than handing the lock to another core, so a second runner would slow the first. */
    private boolean isSurplus(long now) {
        return rate.isVeryHigh(stats.finished(), now) && runners.hasRunnerAtWork();
    }

    /** Ends the runner's ticket, and starts its next unless the result has yet to be delivered. */
    @Nullable
    Ticket release(Runner runner, Completion completion, long now) {
        Slot slot = runner.slot();
        long end = Math.max(now, slot.startedAt());
        runner.markWorked();
        runner.setFreeSince(end);
        Delivery delivery = release(slot, completion, end);
        if (delivery == Delivery.DONE && !slot.isInterruptRequested()) {
            return proceed(runner, end);
        }
        runner.instruct(delivery == Delivery.DONE ? Instruction.ASK_AGAIN : Instruction.DELIVER);
        runners.markDelivering(runner, delivery == Delivery.CALLBACKS);
        return null;
    }

    private Delivery release(Slot slot, Completion completion, long now) {
        if (allocator.hasOvertakers()) {
            try {
                allocator.drainSubmissions();
            } catch (Error exhausted) {
                // Those tickets stay where they are. At worst, one that came earlier gets this slot.
            }
        }
        Ticket ticket = requireNonNull(slot.ticket());
        PoolSnapshot.Failure failure = completion.failure();
        boolean decisive =
                allocator.settle(ticket, failure == null ? Outcome.SUCCEEDED : Outcome.FAILED, null, completion);
        if (decisive && failure != null) {
            stats.setLastFailure(failure);
        }
        slot.noteEnd(completion, allocator.held() == 1, now);
        allocator.vacate(slot, ticket, now);
        Delivery delivery = decisive ? ticket.tryDeliver(slot) : Delivery.DONE;
        slot.vacate();
        allocator.clearIfDone(ticket);
        return delivery;
    }

    private @Nullable Ticket proceed(Runner runner, long now) {
        Slot slot = runner.slot();
        try {
            endBusy(slot, now);
            if (runner.status() == Status.RETIRED
                    || (runner.hasWorked() && settings.get().kind() == PoolKind.VIRTUAL)) {
                // A virtual thread serves one task.
                runner.instruct(Instruction.RETIRE);
            } else if (slot.isInterruptRequested() || !startNextOrWait(runner, now)) {
                runner.instruct(Instruction.ASK_AGAIN);
            }
        } catch (Error exhausted) {
            runner.instruct(Instruction.ASK_AGAIN);
        }
        return slot.ticket();
    }

    private void endBusy(Slot slot, long now) {
        if (slot.isBusy()) {
            boolean counts = !slot.isLongLived();
            long busyTime = Math.max(0, now - slot.startedAt());
            slot.endBusy(now);
            if (counts) {
                stats.countFinished(busyTime, now);
                overload.finished(slot, busyTime, now);
            }
        }
    }

    /** Returns false if it found only expired tickets, and there may be more. */
    private boolean startNextOrWait(Runner runner, long now) {
        for (int i = 0; i < Housekeeper.BATCH; i++) {
            Ticket ticket = lifecycle.isClearing() ? null : allocator.takeNext();
            if (ticket == null && isSurplus(now)) {
                runners.sendToPoll(runner);
                return true;
            } else if (ticket == null) {
                runners.sendToWait(runner, now);
                alarm.setBy(runner.needsReminder() ? now + HousekeepingAlarm.PERIOD : Ticker.NEVER);
                return true;
            }
            if (!ticket.hasExpired(now)) {
                start(ticket, runner.slot(), now);
                return true;
            }
            // The housekeeper is late, or the deadline passed while the runner woke.
            allocator.grant(ticket);
            drops.drop(ticket, refusals.loss(Reason.EXPIRED, ticket, now), now);
        }
        return false;
    }

    void start(Ticket ticket, Slot slot, long now) {
        allocator.start(ticket, slot, now);
        alarm.keepRunning(now);
        alarm.setBy(slot.startedAt() + settings.get().runTimeout());
        try {
            if (!ticket.isLongLived()) {
                overload.started(slot);
            }
        } catch (Error exhausted) {
            // The ticket has started, and its holder must hear of that. The adaptive limit misses one sample.
        }
    }

    /** See {@link Limiter#startIn}. */
    boolean startIn(Slot slot, Ticket ticket, long now) {
        boolean expired = ticket.isWaiting() && ticket.hasExpired(now);
        if (lifecycle.isClearing() || expired || !allocator.take(ticket)) {
            return false;
        }
        allocator.attach(slot);
        allocator.start(ticket, slot, now);
        alarm.keepRunning(now);
        return true;
    }

    /** Ends the ticket in a slot that belongs to no runner. Returns whether its result has yet to be delivered. */
    boolean releaseAndDetach(Slot slot, Completion completion, long now) {
        long end = Math.max(now, slot.startedAt());
        Delivery delivery = release(slot, completion, end);
        allocator.detach(slot);
        try {
            endBusy(slot, end);
        } catch (Error exhausted) {
            // The forecast misses one run time.
        }
        return delivery != Delivery.DONE;
    }

    /** Under both locks: lets a runner go, unless there is work after all, or others have retired first. */
    boolean retire(Runner runner, boolean regardless, long now) {
        boolean hasWork = allocator.granted() > 0 && !lifecycle.isClearing();
        if (regardless || (!hasWork && now >= runners.retiresAt(runner))) {
            runners.retire(runner);
            return true;
        }
        return false;
    }

    /**
     * Under both locks: forgets a runner that could not start.
     *
     * @param waitingTicket the ticket that it was started for, if its submitter can still be told
     * @return the answer for that submitter: a refusal, unless another runner has taken the ticket
     */
    Admission startFailed(Runner runner, @Nullable Ticket waitingTicket, long now) {
        if (runner.status() == Status.RETIRED) {
            return Simple.ACCEPTED;
        }
        runners.retire(runner);
        runners.pauseStarts(true);
        alarm.keepRunning(now);
        log.logFailedStart(requireNonNull(runner.startFailure()), runners.size(), now);
        if (waitingTicket != null && waitingTicket.isWaiting() && !waitingTicket.isFollowUp()) {
            Refused refused = new Refused(refusals.refusal(waitingTicket, Reason.NO_THREAD, false, now));
            allocator.settle(waitingTicket, Outcome.REJECTED, Reason.NO_THREAD, new Loss(refused.details()));
            return refused;
        }
        // Where some runner lives, it will come to these tickets. One that cannot be dropped waits for the next try.
        Ticket ticket = allocator.firstGranted();
        if (runners.size() == 0 && ticket != null && ticket.isDroppable()) {
            drops.drop(ticket, refusals.loss(Reason.NO_THREAD, ticket, now), now);
        }
        return Simple.ACCEPTED;
    }
}
