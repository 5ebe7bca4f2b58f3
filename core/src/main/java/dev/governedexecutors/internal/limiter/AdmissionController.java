package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;
import dev.governedexecutors.internal.limiter.Admission.Blocked;
import dev.governedexecutors.internal.limiter.Admission.Refused;
import dev.governedexecutors.internal.limiter.Admission.Simple;
import dev.governedexecutors.internal.queue.BlockedQueue;
import org.jspecify.annotations.Nullable;

/** Acts on the {@link AdmissionRules}: accepts a ticket, refuses it, makes room for it, or has its submitter wait. */
record AdmissionController(
        AdmissionRules rules,
        SlotAllocator allocator,
        BlockedQueue blocked,
        OverloadController overload,
        WaitEstimator estimator,
        RefusalFactory refusals,
        DropHandler drops,
        StatsCounter stats,
        LossLog log,
        SamplingTrigger sampling,
        DeferredActions actions) {

    Admission admit(Ticket ticket, WhenFull whenFull, long now) {
        if (whenFull == WhenFull.ALWAYS_RUN_ON_CALLER) {
            Reason anyway = rules.refusesAnyway(ticket, now);
            return anyway == null ? runOnCaller() : refuse(ticket, anyway, WhenFull.REFUSE, now);
        }
        Reason reason = whenFull == WhenFull.FOLLOW_UP || whenFull == WhenFull.ACCEPT
                ? rules.judgeBeyondCapacity(ticket, whenFull == WhenFull.FOLLOW_UP, now)
                : rules.judge(ticket, now);
        if (reason == null) {
            accept(ticket, now);
            return Simple.ACCEPTED;
        }
        if (rules.showsOverload(ticket, reason)) {
            sampling.noteFull(now);
            overload.refused(now);
        }
        Ticket lesser = ticket.isCall() && reason == Reason.QUEUE_FULL ? rules.lesserCallThan(ticket) : null;
        if (lesser != null) {
            return replace(lesser, ticket, now);
        }
        if (RefusalDetails.isForWantOfRoom(reason)) {
            if (whenFull == WhenFull.RUN_ON_CALLER) {
                return runOnCaller();
            } else if (whenFull == WhenFull.BLOCK) {
                return block(ticket, reason);
            } else if (whenFull == WhenFull.EVICT) {
                return evictFor(ticket, reason, now);
            }
        }
        return refuse(ticket, reason, whenFull, now);
    }

    private void accept(Ticket ticket, long now) {
        if (ticket.isCall() && !ticket.isLongLived()) {
            // Only now, since a call is not refused by a prediction about this limit.
            ticket.expireBy(
                    Math.max(ticket.acceptedAt() + ticket.callWait().terms().patience(), now + 1));
        }
        if (!(ticket instanceof RoomRequest)) {
            allocator.accept(ticket, now);
        }
    }

    /** Counts a submission that was never accepted. */
    Admission refuse(Ticket ticket, Reason reason, WhenFull whenFull, long now) {
        Admission answer = whenFull == WhenFull.REFUSE_QUIETLY
                ? Simple.REFUSED_QUIETLY
                : new Refused(refusals.refusal(ticket, reason, whenFull == WhenFull.FOLLOW_UP, now));
        if (log.allowsRefusal(now)) {
            log.logRefusal(refusals.refusal(ticket, reason, whenFull == WhenFull.FOLLOW_UP, now));
        }
        stats.countDirectSubmission();
        stats.count(Outcome.REJECTED, reason);
        if (rules.showsOverload(ticket, reason)) {
            stats.countTurnedAway();
        }
        return answer;
    }

    private Admission runOnCaller() {
        stats.countDirectSubmission();
        stats.count(Outcome.CALLER_RAN, null);
        return Simple.RUN_ON_CALLER;
    }

    private Admission evictFor(Ticket ticket, Reason reason, long now) {
        Ticket victim = rules.victimFor(ticket, reason, now);
        if (victim == null || estimator.wouldMissDeadline(ticket, now)) {
            return refuse(ticket, victim == null ? reason : Reason.DEADLINE, WhenFull.REFUSE, now);
        }
        Admission accepted = replace(victim, ticket, now);
        stats.countEvictedByPolicy();
        return accepted;
    }

    private Admission replace(Ticket victim, Ticket ticket, long now) {
        drops.drop(victim, refusals.loss(Reason.EVICTED, victim, now), now);
        allocator.grantFreeSlots();
        accept(ticket, now);
        return Simple.ACCEPTED;
    }

    /** Under both locks. The submission queue then takes nothing, so that a newcomer cannot pass those who wait. */
    private Admission block(Ticket ticket, Reason reason) {
        Blocked submitter = new Blocked(ticket, reason);
        blocked.add(submitter);
        ticket.setState(Ticket.BLOCKED);
        return submitter;
    }

    /** Answers the first blocked submitter that can be answered. Returns whether there was one. */
    boolean answerOneBlocked(long now) {
        return tryAnswer((Blocked) blocked.first(), now)
                || (allocator.hasFreeSlot() && tryAnswer((Blocked) blocked.firstStartable(), now));
    }

    private boolean tryAnswer(@Nullable Blocked submitter, long now) {
        if (submitter == null) {
            return false;
        }
        Reason reason = rules.judge(submitter.ticket(), now);
        if (reason != null && RefusalDetails.isForWantOfRoom(reason)) {
            submitter.setReason(reason);
            return false;
        }
        answer(submitter, reason, now);
        return true;
    }

    /** Refuses a blocked submitter, unless it has had its answer. */
    Admission giveUp(Blocked submitter, long now) {
        if (blocked.contains(submitter)) {
            answer(submitter, now >= submitter.ticket().deadline() ? Reason.DEADLINE : submitter.reason(), now);
        }
        return submitter.answer();
    }

    private void answer(Blocked submitter, @Nullable Reason reason, long now) {
        Ticket ticket = submitter.ticket();
        Admission answer = reason == null ? Simple.ACCEPTED : refuse(ticket, reason, WhenFull.REFUSE, now);
        if (reason == null) {
            accept(ticket, now);
        }
        blocked.remove(submitter);
        if (ticket.state() == Ticket.BLOCKED) {
            allocator.turnAway(ticket);
        }
        submitter.answer(answer, actions);
    }
}
