package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.overload.Predictor;
import dev.governedexecutors.internal.queue.WaitQueue;

/** How long a newcomer would wait, from its place in the order and the latest forecast. */
record WaitEstimator(SlotAllocator allocator, WaitQueue queue, RunnerRegistry runners, Predictor predictor) {

    /** How many slots must come free, or runners return from callbacks, for it to start. */
    long position(Ticket newcomer) {
        long ahead = allocator.hasFreeSlot() ? 0 : queue.ahead(newcomer, allocator.limit());
        return Math.max(0, ahead + 1 + allocator.active() + runners.heldUpByCallbacks() - allocator.limit());
    }

    long predictedWait(Ticket newcomer, long now) {
        long position = position(newcomer);
        long wait = position == 0 ? 0 : predictor.waitAt(position);
        // With a slot free it waits only for a runner, and most callbacks are far shorter than the tickets before them.
        return Math.max(
                allocator.hasFreeSlot() ? Math.min(wait, runners.untilCallbacksEnd(now)) : wait,
                waitForKey(newcomer, now));
    }

    boolean wouldMissDeadline(Ticket newcomer, long now) {
        return newcomer.deadline() < Ticker.NEVER && predictedWait(newcomer, now) > newcomer.deadline() - now;
    }

    /** Tickets of one key run one after another, however many slots there are. */
    long waitForKey(Ticket newcomer, long now) {
        if (!(queue.turnOfKey(newcomer) instanceof Ticket turn)) {
            return 0;
        }
        double mean = predictor.mean();
        Slot slot = turn.slot();
        double age = slot == null ? 0 : (double) (now - slot.startedAt());
        // A ticket that is overdue is taken to need as long again.
        double wait = Math.max(mean, age - mean) + (queue.aheadOfKey(newcomer) - 1) * mean;
        return (long) Math.min(wait, (double) Ticker.NEVER);
    }
}
