package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import dev.governedexecutors.internal.queue.WaitQueue;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import org.jspecify.annotations.Nullable;

/** Whether there is room for a ticket, and if not, why. The submission queue must be empty. */
record AdmissionRules(
        LiveSettings settings,
        Lifecycle lifecycle,
        ConcurrencyLimit limit,
        SlotAllocator allocator,
        WaitQueue queue,
        OverloadController overload,
        WaitEstimator estimator,
        DeferredActions actions) {

    /** The reasons that no amount of room would change. */
    @Nullable
    Reason refusesAnyway(Ticket ticket, long now) {
        if (lifecycle.state() != State.RUNNING) {
            return Reason.SHUTDOWN;
        }
        return ticket.deadline() <= now ? Reason.DEADLINE : null;
    }

    /** Whether so many callbacks wait that more tickets, which could add to them, would use memory without bound. */
    boolean callbacksAreBehind() {
        return actions.backlog() > settings.get().callbackBacklog();
    }

    /** Returns null if the ticket may be accepted. */
    @Nullable
    Reason judge(Ticket ticket, long now) {
        EffectiveSettings current = settings.get();
        Reason anyway = refusesAnyway(ticket, now);
        if (anyway != null) {
            return anyway;
        }
        if (callbacksAreBehind()) {
            return Reason.QUEUE_FULL;
        }
        if (current.boundsWait() || ticket.deadline() < Ticker.NEVER) {
            overload.refresh(now);
        }
        growFor(ticket);
        boolean getsSlot = allocator.hasFreeSlot() && queue.turnOfKey(ticket) == null;
        if (ticket.whyItCannotWait() != null || (ticket.isCall() && getsSlot)) {
            return getsSlot ? null : Reason.QUEUE_FULL;
        }
        if (!getsSlot) {
            if (hasUsedItsShare(ticket)) {
                return Reason.TENANT_SHARE;
            }
            if (allocator.freePlaces() <= 0) {
                return Reason.QUEUE_FULL;
            }
        }
        if (current.maxWait() < Ticker.NEVER && waitsTooLong(ticket, current.maxWait(), now)) {
            return Reason.WAIT_TOO_LONG;
        }
        return estimator.wouldMissDeadline(ticket, now) ? Reason.DEADLINE : null;
    }

    private boolean hasUsedItsShare(Ticket ticket) {
        String tenant = ticket.tenant();
        return tenant != null && queue.queuedBy(tenant) >= settings.get().tenantPlaces();
    }

    private boolean waitsTooLong(Ticket ticket, long maxWait, long now) {
        return allocator.hasFreeSlot()
                ? estimator.predictedWait(ticket, now) > maxWait
                : estimator.position(ticket) > overload.allowedPositions()
                        || estimator.waitForKey(ticket, now) > maxWait;
    }

    /** A follow-up is held only to its deadline and, if it is limited, to a far longer queue. */
    @Nullable
    Reason judgeBeyondCapacity(Ticket ticket, boolean limited, long now) {
        Reason reason = judge(ticket, now);
        if (reason == null
                || reason == Reason.SHUTDOWN
                || reason == Reason.DEADLINE
                || (ticket.isCall() && reason == Reason.TENANT_SHARE)) {
            return reason;
        }
        if (limited && queue.size() >= settings.get().followUpCapacity()) {
            return Reason.QUEUE_FULL;
        }
        return estimator.wouldMissDeadline(ticket, now) ? Reason.DEADLINE : null;
    }

    /** Queue-first growth. A new slot goes to the oldest ticket, and the newcomer takes its place. */
    private void growFor(Ticket ticket) {
        while (limit.canGrow()
                && !allocator.hasFreeSlot()
                && (allocator.freePlaces() <= 0
                        || (ticket.whyItCannotWait() != null
                                && allocator.held() < settings.get().maxSize()))) {
            limit.grow();
            allocator.grantFreeSlots();
        }
    }

    /** The ticket to evict for a newcomer that was refused for that reason, if any would help. */
    @Nullable
    Ticket victimFor(Ticket newcomer, Reason reason, long now) {
        if (callbacksAreBehind()
                || !(queue.oldestOfLowestPriority() instanceof Ticket victim)
                || !victim.isDroppable()) {
            return null;
        }
        // A ticket never gives way to a less important one. Against a long wait, only one that is ahead can help.
        int lead = Integer.compare(newcomer.priority(), victim.priority());
        boolean helps = reason == Reason.QUEUE_FULL
                ? lead >= 0
                : lead == 0
                        && estimator.waitForKey(newcomer, now) <= settings.get().maxWait();
        return helps ? victim : null;
    }

    /** The waiting call whose place, or whose share of the server's threads, a more important call can take. */
    @Nullable
    Ticket lesserCallThan(Ticket call) {
        Shortage whyNot = call.whyItCannotWait();
        if ((whyNot != null && whyNot != Shortage.SERVER_THREADS) || callbacksAreBehind() || hasUsedItsShare(call)) {
            return null;
        }
        return allocator.calls().leastImportantBelow(call.priority(), whyNot != null);
    }

    /** Whether a refusal shows that the pool has too much to do. One caller's short deadline does not. */
    boolean showsOverload(Ticket ticket, Reason reason) {
        return !ticket.isLongLived()
                && (RefusalDetails.isForWantOfRoom(reason)
                        || (reason == Reason.DEADLINE
                                && ticket.deadline() - ticket.acceptedAt()
                                        == settings.get().deadline()));
    }
}
