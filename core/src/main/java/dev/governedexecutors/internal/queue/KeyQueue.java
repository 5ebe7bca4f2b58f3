package dev.governedexecutors.internal.queue;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one key. The oldest <em>has the turn</em>, whether it is queued or running, and the others follow it.
 * Equal keys share one of these, so under the limiter's lock a key is compared by identity.
 */
final class KeyQueue extends LinkedQueue.Node<KeyQueue> {
    private final KeyTable.Handle handle;
    private final SortedQueue<QueueEntry> followers = new SortedQueue<>();
    private final LinkedQueue<BlockedQueue.Submitter> blocked = new LinkedQueue<>();
    private @Nullable QueueEntry turn;

    /** Entries that have left, and that the table still counts. */
    private int pendingReleases;

    KeyQueue(KeyTable.Handle handle) {
        this.handle = handle;
    }

    KeyTable.Handle handle() {
        return handle;
    }

    SortedQueue<QueueEntry> followers() {
        return followers;
    }

    /** Submitters with this key that wait for room. */
    LinkedQueue<BlockedQueue.Submitter> blocked() {
        return blocked;
    }

    @Nullable
    QueueEntry turn() {
        return turn;
    }

    void setTurn(@Nullable QueueEntry entry) {
        turn = entry;
    }

    int addPendingRelease() {
        return ++pendingReleases;
    }

    int pendingReleases() {
        return pendingReleases;
    }

    void clearPendingReleases() {
        pendingReleases = 0;
    }

    int length() {
        return turn == null ? 0 : 1 + followers.size();
    }
}
