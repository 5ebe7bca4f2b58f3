package dev.governedexecutors.internal.queue;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Submitters that wait for room, in order of arrival. A place goes to the first. A slot goes to the first whose key is not
 * in use; those are indexed, so that finding one never means passing the others.
 */
public final class BlockedQueue {
    private final SortedQueue<Submitter> all = new SortedQueue<>();

    /** Those with no key, and the first of each key that is not in use. */
    private final SortedQueue<Submitter> startable = new SortedQueue<>();

    private long arrivals;

    /** One submitter. Its own link is among those of its key. */
    public abstract static class Submitter extends LinkedQueue.Node<Submitter> {
        private final @Nullable KeyQueue key;
        private final SortedQueue.Node<Submitter> inAll;
        private final SortedQueue.Node<Submitter> inStartable;

        @SuppressWarnings("this-escape") // The nodes only keep the reference.
        protected Submitter(QueueEntry entry) {
            this.key = entry.keyQueue();
            this.inAll = new SortedQueue.Node<>(this, 0);
            this.inStartable = new SortedQueue.Node<>(this, 0);
        }
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public boolean contains(Submitter submitter) {
        return submitter.inAll.isQueued();
    }

    public @Nullable Submitter first() {
        return all.first();
    }

    public @Nullable Submitter firstStartable() {
        return startable.first();
    }

    public void add(Submitter submitter) {
        all.add(submitter.inAll, arrivals++);
        if (submitter.key == null) {
            startable.add(submitter.inStartable, submitter.inAll.key());
        } else {
            submitter.key.blocked().add(submitter);
            keyChanged(submitter.key);
        }
    }

    public void remove(Submitter submitter) {
        all.remove(submitter.inAll);
        startable.remove(submitter.inStartable);
        if (submitter.key != null) {
            submitter.key.blocked().remove(submitter);
            keyChanged(submitter.key);
        }
    }

    void keyChanged(KeyQueue key) {
        Submitter first = key.blocked().first();
        if (first != null) {
            startable.remove(first.inStartable);
            if (key.turn() == null) {
                startable.add(first.inStartable, first.inAll.key());
            }
        }
    }
}
