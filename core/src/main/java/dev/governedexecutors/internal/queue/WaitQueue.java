package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Ticker;
import org.jspecify.annotations.Nullable;

/** The entries that wait for a slot, and whose turn it is for each key. */
public final class WaitQueue {
    private final KeyTable keys;
    private final BlockedQueue blocked;
    private final PriorityIndex index;

    /** The entries that have a position, by arrival. The index has the others in that order. */
    private final LinkedQueue<QueueEntry> positioned = new LinkedQueue<>();

    private long arrivals;
    private int keysWithFollowers;

    public WaitQueue(KeyTable keys, BlockedQueue blocked, Ticker ticker) {
        this.keys = keys;
        this.blocked = blocked;
        this.index = new PriorityIndex(ticker);
    }

    public int size() {
        return index.size();
    }

    public int keysWithFollowers() {
        return keysWithFollowers;
    }

    /** Gives a newcomer the turn of its key, if that is free. Returns whether it may start. */
    public boolean tryTakeTurn(QueueEntry entry) {
        KeyQueue key = entry.keyQueue();
        if (key == null) {
            return true;
        }
        if (key.turn() != null) {
            return false;
        }
        key.setTurn(entry);
        blocked.keyChanged(key);
        return true;
    }

    public void add(QueueEntry entry) {
        index.add(entry);
        entry.setSequence(arrivals++);
        Position position = entry.position();
        if (position != null) {
            positioned.add(entry);
        }
        if (position == null || tryTakeTurn(entry)) {
            index.markReady(entry);
        } else {
            SortedQueue<QueueEntry> followers =
                    requireNonNull(position.keyQueue()).followers();
            keysWithFollowers += followers.isEmpty() ? 1 : 0;
            followers.add(position.node(), entry.sequence());
        }
    }

    /** An entry that has its key's turn keeps it until {@link #leave}. */
    public void remove(QueueEntry entry) {
        KeyQueue key = entry.keyQueue();
        boolean isReady = key == null || key.turn() == entry;
        if (key != null && key.turn() != entry) {
            removeFollower(key, entry);
        }
        if (entry.position() != null) {
            positioned.remove(entry);
        }
        index.remove(entry, isReady);
    }

    private void removeFollower(KeyQueue key, QueueEntry entry) {
        key.followers().remove(requireNonNull(entry.position()).node());
        keysWithFollowers -= key.followers().isEmpty() ? 1 : 0;
    }

    /** Removes the entry whose turn it is, if any. */
    public @Nullable QueueEntry poll() {
        QueueEntry entry = index.takeTurn();
        if (entry != null) {
            remove(entry);
        }
        return entry;
    }

    /** An entry that is not queued has left the pool, or was refused. The next of its key becomes ready. */
    public void leave(QueueEntry entry) {
        if (entry.position() == null) {
            return;
        }
        KeyQueue key = entry.keyQueue();
        entry.forgetPosition();
        if (key == null) {
            return;
        }
        if (key.turn() == entry) {
            QueueEntry next = key.followers().first();
            key.setTurn(next);
            if (next != null) {
                removeFollower(key, next);
                index.markReady(next);
            }
            blocked.keyChanged(key);
        }
        keys.release(key);
    }

    public @Nullable QueueEntry oldest() {
        return QueueEntry.older(index.oldestPlain(), positioned.first());
    }

    public @Nullable QueueEntry oldestOfLowestPriority() {
        return index.oldestOfLowestPriority();
    }

    public int queuedBy(String tenant) {
        return index.queuedBy(tenant);
    }

    /** The entry that has the turn of this entry's key, if any. */
    public @Nullable QueueEntry turnOfKey(QueueEntry entry) {
        KeyQueue key = entry.keyQueue();
        return key == null ? null : key.turn();
    }

    /** How many entries of its own key a newcomer would wait for. */
    public int aheadOfKey(QueueEntry newcomer) {
        KeyQueue key = newcomer.keyQueue();
        return key == null ? 0 : key.length();
    }

    /** About how many queued entries would start before a newcomer, its own key aside. */
    public long ahead(QueueEntry newcomer, int slots) {
        long all = index.ahead(newcomer, false);
        // However many entries it has, a key holds one slot, and the ready entries share the rest.
        int rest = slots - keysWithFollowers;
        return rest <= 0 || rest == slots ? all : Math.min(all, index.ahead(newcomer, true) * slots / rest);
    }
}
