package dev.governedexecutors.internal.queue;

import dev.governedexecutors.internal.collections.LinkedQueue;
import org.jspecify.annotations.Nullable;

/** Something that can wait in a {@link WaitQueue}. */
public abstract class QueueEntry extends LinkedQueue.Node<QueueEntry> {
    /** Null for an entry that goes by arrival alone, which therefore needs no further object. */
    private @Nullable Position position;

    private long acceptedAt;
    private long sequence;

    @SuppressWarnings("this-escape") // The position only keeps the reference.
    protected QueueEntry(TaskOptions options) {
        this.position = options.reorders() ? new Position(this, options) : null;
    }

    /** Until it is accepted, this is when it was offered. */
    public final long acceptedAt() {
        return acceptedAt;
    }

    public final void setAcceptedAt(long time) {
        acceptedAt = time;
    }

    public final int priority() {
        return position == null ? 0 : position.options().priority();
    }

    public final @Nullable String tenant() {
        return position == null ? null : position.options().tenant();
    }

    public final boolean hasKey() {
        return keyQueue() != null;
    }

    /** It runs the key's {@code equals}, so no lock may be held. */
    public final boolean hasKey(Key key) {
        Position known = position;
        Key own = known == null ? null : known.options().key();
        return own != null && own.hash() == key.hash() && own.matches(key);
    }

    final @Nullable Position position() {
        return position;
    }

    final @Nullable KeyQueue keyQueue() {
        return position == null ? null : position.keyQueue();
    }

    /** A future that someone keeps must not keep the key. */
    final void forgetPosition() {
        position = null;
    }

    final long sequence() {
        return sequence;
    }

    final void setSequence(long number) {
        sequence = number;
    }

    static @Nullable QueueEntry older(@Nullable QueueEntry one, @Nullable QueueEntry other) {
        return one == null || (other != null && other.sequence < one.sequence) ? other : one;
    }
}
