package dev.governedexecutors.internal.limiter;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.settings.LiveSettings;
import org.jspecify.annotations.Nullable;

/** The limiter's side of the {@link SlotCache}: lends it free slots, and accounts for the calls that have used them. */
record CachedCalls(
        SlotCache cache,
        LiveSettings settings,
        SlotAllocator allocator,
        CallDispatcher calls,
        OverloadController overload,
        StatsCounter stats,
        HousekeepingAlarm alarm)
        implements SlotCache.Receiver {

    /**
     * Caches the slot that a call has just freed, for which nobody waits. The housekeeper's next round takes it back, which
     * would be too late for a run timeout. Never throws.
     */
    void lend(Slot freed, long now) {
        try {
            if (settings.get().runTimeout() >= Ticker.NEVER && allocator.hasFreeSlot() && cache.tryOpen(freed)) {
                allocator.countCached(1);
                alarm.keepRunning(now);
            }
        } catch (OutOfMemoryError noEntry) {
            // The next call takes the lock.
        }
    }

    void takeBackAll() {
        cache.closeAll(this);
    }

    /** Makes the call in that slot an ordinary running one. */
    void takeBack(Slot slot) {
        cache.leave(slot, this);
    }

    @Override
    public void receive(SlotCache.Entry entry, int ended, @Nullable Slot running) {
        boolean alone = allocator.held() == 1;
        allocator.countCached(-1);
        long end = entry.lastEnd();
        for (int call = 0; call < ended; call++) {
            stats.countCachedCall(entry.runOf(call), end);
            overload.recordRun(entry.runOf(call), alone, end);
        }
        if (running != null) {
            stats.countDirectSubmission();
            calls.start(requireNonNull(running.ticket()), running, running.startedAt());
        }
    }
}
