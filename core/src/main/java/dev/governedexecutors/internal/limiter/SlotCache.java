package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.VarHandles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A few free slots that calls take and return with no lock, so that callers on different cores share no memory.
 *
 * <p>Only the holder of the limiter's lock opens or closes an entry. While an entry is open, the limiter counts its slot as
 * in use, and knows nothing of the calls that pass through it. Closing it gives the limiter the times of those that have
 * ended, and the one that runs, if any. Every exact operation closes all entries first, so nobody can tell that they exist.
 */
final class SlotCache {
    private static final int ENTRIES = 8;

    /** How many calls an entry notes before the next one ends under the lock. {@code Integer} has a constant for each. */
    private static final int CALLS = 127;

    /** Filled from the start, under the lock. A caller that misses a new entry takes the lock instead. */
    private final @Nullable Entry[] entries = new Entry[ENTRIES];

    private int open;

    static final class Entry extends Padded {
        private static final VarHandle STATE = VarHandles.find(MethodHandles.lookup(), "state", Object.class);

        private final int index;

        /** The run time of each call that has ended. */
        private final long[] runs = new long[CALLS];

        private long lastEnd;

        /** Null while closed. Otherwise the {@link Slot} of the call that runs, or else how many calls have ended. */
        private volatile @Nullable Object state;

        /** Open, or closed under a call that may still write its run time here. The lock guards it. */
        private boolean inUse;

        private Entry(int index) {
            this.index = index;
        }

        long runOf(int call) {
            return runs[call];
        }

        long lastEnd() {
            return lastEnd;
        }
    }

    /** Takes over what an entry held when it was closed. */
    interface Receiver {
        void receive(Entry entry, int ended, @Nullable Slot running);
    }

    /** With no lock: starts a call, if an open entry is free. */
    boolean tryStart(Ticket call, Slot slot, long now) {
        for (int i = 0; i < ENTRIES; i++) {
            Entry entry = entries[(slot.cacheIndex() + i) % ENTRIES];
            if (entry != null && entry.state instanceof Integer ended) {
                slot.setCacheEntry(entry, ended);
                slot.occupy(call, now);
                if (Entry.STATE.compareAndSet(entry, ended, slot)) {
                    slot.setCacheIndex(entry.index);
                    return true;
                }
                empty(slot, now);
            }
        }
        return false;
    }

    /** With no lock: ends a call that has succeeded, if its entry is still open and can note one more. */
    boolean tryFinish(Slot slot, long now) {
        Entry entry = slot.cacheEntry();
        int ended = slot.endedInCacheEntry();
        if (entry == null || ended == CALLS) {
            return false;
        }
        entry.runs[ended] = Math.max(0, now - slot.startedAt());
        entry.lastEnd = now;
        if (!Entry.STATE.compareAndSet(entry, slot, Integer.valueOf(ended + 1))) {
            return false;
        }
        empty(slot, now);
        return true;
    }

    private static void empty(Slot slot, long now) {
        slot.setCacheEntry(null, 0);
        slot.vacate();
        slot.endBusy(now);
    }

    /** Under the lock, for a call that must end there: makes it an ordinary running call, if it is not one yet. */
    void leave(Slot slot, Receiver receiver) {
        Entry entry = slot.cacheEntry();
        if (entry != null) {
            close(entry, receiver);
            entry.inUse = false;
            slot.setCacheEntry(null, 0);
        }
    }

    /** Under the lock. Returns whether there was an entry to open, which the slot's next call then tries first. */
    boolean tryOpen(Slot slot) {
        Entry entry = entries[slot.cacheIndex()];
        for (int i = 0; (entry == null || entry.inUse) && i < ENTRIES; i++) {
            if (entries[i] == null) {
                entries[i] = new Entry(i);
            }
            entry = entries[i];
        }
        if (entry == null || entry.inUse) {
            return false;
        }
        slot.setCacheIndex(entry.index);
        entry.inUse = true;
        entry.state = 0;
        open++;
        return true;
    }

    /** Under the lock. */
    void closeAll(Receiver receiver) {
        for (int i = 0; open > 0; i++) {
            Entry entry = entries[i];
            if (entry != null) {
                close(entry, receiver);
            }
        }
    }

    private void close(Entry entry, Receiver receiver) {
        if (entry.state == null) {
            return;
        }
        Object last = Entry.STATE.getAndSet(entry, null);
        open--;
        if (last instanceof Slot running) {
            receiver.receive(entry, running.endedInCacheEntry(), running);
        } else {
            entry.inUse = false;
            receiver.receive(entry, (Integer) last, null);
        }
    }
}
