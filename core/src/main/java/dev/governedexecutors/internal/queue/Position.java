package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import org.jspecify.annotations.Nullable;

/** The links of an entry that has a key, a priority or a tenant. Its own link is in the arrivals of its priority. */
final class Position extends LinkedQueue.Node<Position> {
    private final TaskOptions options;

    /** Among the ready entries of its lane, or else among those that wait for their key. */
    private final SortedQueue.Node<QueueEntry> node;

    private @Nullable KeyQueue keyQueue;
    private PriorityLevel.@Nullable Lane lane;

    Position(QueueEntry entry, TaskOptions options) {
        this.options = options;
        this.node = new SortedQueue.Node<>(entry, 0);
    }

    QueueEntry entry() {
        return node.value();
    }

    TaskOptions options() {
        return options;
    }

    SortedQueue.Node<QueueEntry> node() {
        return node;
    }

    @Nullable
    KeyQueue keyQueue() {
        return keyQueue;
    }

    void setKeyQueue(KeyQueue queue) {
        keyQueue = queue;
    }

    /** Only while it is queued. */
    PriorityLevel.Lane lane() {
        return requireNonNull(lane);
    }

    void setLane(PriorityLevel.@Nullable Lane value) {
        lane = value;
    }
}
