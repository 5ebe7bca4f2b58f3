package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.limiter.RefusalDetails.Shortage;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import org.jspecify.annotations.Nullable;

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
            return details(
                    ticket, reason, Shortage.PLACES, false, estimator.predictedWait(ticket, now), allowed, "", now);
        }
        if (reason != Reason.QUEUE_FULL) {
            return details(ticket, reason, Shortage.PLACES, false, 0, current.tenantPlaces(), "", now);
        }
        Shortage whyNot = ticket.whyItCannotWait();
        if (followUp && whyNot == null) {
            return details(ticket, reason, Shortage.FOLLOW_UP_PLACES, false, 0, current.followUpCapacity(), "", now);
        }
        long backlog = actions.backlog();
        Shortage shortage = backlog > current.callbackBacklog()
                ? Shortage.CALLBACK_THREADS
                : requireNonNullElse(whyNot, Shortage.PLACES);
        return details(ticket, reason, shortage, false, now - ticket.acceptedAt(), backlog, "", now);
    }

    /** What to drop accepted tickets with, or time them out. */
    Loss loss(Reason reason, Ticket ticket, long now) {
        return new Loss(
                details(ticket, reason, Shortage.PLACES, true, 0, settings.get().runTimeout(), "", now));
    }

    /** Tickets that are lost together share their loss, as long as they are all tasks or all calls. */
    Loss sameOrNew(@Nullable Loss last, Reason reason, Ticket ticket, long now) {
        return last != null && last.details().call() == ticket.isCall() ? last : loss(reason, ticket, now);
    }

    Loss starvation(Ticket ticket, String cycle, long now) {
        return new Loss(details(ticket, Reason.STARVED, Shortage.PLACES, true, 0, 0, cycle, now));
    }

    private RefusalDetails details(
            Ticket ticket,
            Reason reason,
            Shortage shortage,
            boolean accepted,
            long time,
            long allowed,
            String cycle,
            long now) {
        EffectiveSettings current = settings.get();
        return new RefusalDetails(
                current.name(),
                reason,
                shortage,
                ticket.isCall(),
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
