package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.concurrent.DeferredActions;

/** Starts calls, each in the slot that it brings. */
record CallDispatcher(
        Lifecycle lifecycle,
        SlotAllocator allocator,
        Dispatcher dispatcher,
        RefusalFactory refusals,
        DropHandler drops,
        DeferredActions actions) {

    /** Accepts and starts a call if a slot is free for it. The submission queue must be empty. Otherwise it counts nothing. */
    boolean tryStart(Ticket call, Slot slot, long now) {
        if (lifecycle.state() != State.RUNNING || !allocator.tryAcceptAtOnce(call)) {
            allocator.turnAway(call);
            return false;
        }
        start(call, slot, now);
        return true;
    }

    void start(Ticket call, Slot slot, long now) {
        allocator.attach(slot);
        dispatcher.start(call, slot, now);
    }

    /** Starts the calls that have been granted. Returns whether it met so many expired ones that some may be left. */
    boolean startGranted(long now) {
        int expired = 0;
        for (Ticket call; !lifecycle.isClearing() && (call = allocator.firstGrantedCall()) != null; ) {
            if (call.deadline() > now) {
                allocator.take(call);
                start(call, call.callWait().slot(), now);
                actions.add(call.callWait().signal());
            } else if (++expired > Housekeeper.BATCH) {
                return true;
            } else {
                drops.drop(call, refusals.loss(Reason.EXPIRED, call, now), now);
                allocator.grantFreeSlots();
            }
        }
        return false;
    }
}
