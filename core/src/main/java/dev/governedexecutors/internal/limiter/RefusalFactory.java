package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;

/** Gathers the facts for a refusal, a drop or a timeout. */
record RefusalFactory(
        LiveSettings settings,
        SlotAllocator allocator,
        OverloadController overload,
        WaitEstimator estimator,
        DeferredActions actions) {

    /** Why a ticket is not accepted. Its {@code acceptedAt} is when it was offered. */
    RefusalDetails refusal(Ticket ticket, Reason reason, boolean followUp, long now) {
        overload.refresh(now);
        EffectiveSettings current = settings.get();
        if (reason == Reason.WAIT_TOO_LONG || reason == Reason.DEADLINE) {
            long allowed = reason == Reason.DEADLINE ? ticket.deadline() - now : current.maxWait();
            return details(reason, Shortage.PLACES, false, estimator.predictedWait(ticket, now), allowed, "", now);
        }
        if (reason != Reason.QUEUE_FULL) {
            return details(reason, Shortage.PLACES, false, 0, current.tenantPlaces(), "", now);
        }
        if (followUp) {
            return details(reason, Shortage.FOLLOW_UP_PLACES, false, 0, current.followUpCapacity(), "", now);
        }
        long backlog = actions.backlog();
        Shortage shortage = backlog > current.callbackBacklog()
                ? Shortage.CALLBACK_THREADS
                : ticket.isLongLived() ? Shortage.SLOTS : Shortage.PLACES;
        return details(reason, shortage, false, now - ticket.acceptedAt(), backlog, "", now);
    }

    /** What to drop accepted tickets with, or time them out. */
    Loss loss(Reason reason, long now) {
        return new Loss(details(reason, Shortage.PLACES, true, 0, settings.get().runTimeout(), "", now));
    }

    Loss starvation(String cycle, long now) {
        return new Loss(details(Reason.STARVED, Shortage.PLACES, true, 0, 0, cycle, now));
    }

    private RefusalDetails details(
            Reason reason, Shortage shortage, boolean accepted, long time, long allowed, String cycle, long now) {
        EffectiveSettings current = settings.get();
        return new RefusalDetails(
                current.name(),
                reason,
                shortage,
                accepted,
                allocator.active(),
                allocator.limit(),
                current.capacity() - allocator.freePlaces(),
                current.capacity(),
                time,
                allowed,
                overload.retryAfter(now),
                cycle);
    }
}
