package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.collections.SortedQueue;
import org.jspecify.annotations.Nullable;

/** The queued entries of one priority. Each tenant has a lane, and the lanes take turns. No tenant is a lane too. */
final class PriorityLevel {
    private final int priority;
    private final SortedQueue.Node<PriorityLevel> inAll;
    private final SortedQueue.Node<PriorityLevel> inReady;
    private final Lane noTenant = new Lane(this, null);

    /** All but the plain entries, which are in the order of arrival in their lane. */
    private final LinkedQueue<Position> arrivals = new LinkedQueue<>();

    /** The lanes that have a ready entry, next to go first. */
    private final LinkedQueue<Lane> roundRobin = new LinkedQueue<>();

    private int size;
    private int ready;
    private int lanesInUse;

    /** One tenant's entries of one priority. */
    static final class Lane extends LinkedQueue.Node<Lane> {
        private final PriorityLevel level;
        private final @Nullable Tenant tenant;
        private final SortedQueue.Node<Lane> inTenant;

        /** Entries with no position. Only the lane of priority 0 and no tenant has any. */
        private final LinkedQueue<QueueEntry> plain = new LinkedQueue<>();

        /** The other ready entries, by arrival: one that its key held back is sorted in. */
        private final SortedQueue<QueueEntry> ready = new SortedQueue<>();

        private int size;

        Lane(PriorityLevel level, @Nullable Tenant tenant) {
            this.level = level;
            this.tenant = tenant;
            this.inTenant = new SortedQueue.Node<>(this, level.priority);
        }

        PriorityLevel level() {
            return level;
        }

        @Nullable
        Tenant tenant() {
            return tenant;
        }

        private int count(boolean readyOnly) {
            return readyOnly ? plain.size() + ready.size() : size;
        }
    }

    /** A tenant that has entries in the queue. */
    static final class Tenant {
        private final String name;
        private final SortedQueue<Lane> lanes = new SortedQueue<>();
        private int size;

        Tenant(String name) {
            this.name = name;
        }

        String name() {
            return name;
        }

        int size() {
            return size;
        }

        @Nullable
        Lane laneAt(int priority) {
            Lane lane = lanes.ceiling(priority);
            return lane != null && lane.level.priority == priority ? lane : null;
        }
    }

    PriorityLevel(int priority) {
        this.priority = priority;
        this.inAll = new SortedQueue.Node<>(this, priority);
        this.inReady = new SortedQueue.Node<>(this, priority);
    }

    int priority() {
        return priority;
    }

    SortedQueue.Node<PriorityLevel> inAll() {
        return inAll;
    }

    SortedQueue.Node<PriorityLevel> inReady() {
        return inReady;
    }

    Lane noTenant() {
        return noTenant;
    }

    int count(boolean readyOnly) {
        return readyOnly ? ready : size;
    }

    /** Adds an entry that is not yet ready. */
    void add(QueueEntry entry, Lane lane) {
        Position position = entry.position();
        if (position != null) {
            position.setLane(lane);
            arrivals.add(position);
        }
        count(lane, 1);
    }

    void markReady(QueueEntry entry, Lane lane) {
        Position position = entry.position();
        if (position == null) {
            lane.plain.add(entry);
        } else {
            lane.ready.add(position.node(), entry.sequence());
        }
        ready++;
        if (lane.count(true) == 1) {
            roundRobin.add(lane);
        }
    }

    void remove(QueueEntry entry, Lane lane, boolean isReady) {
        Position position = entry.position();
        if (position == null) {
            lane.plain.remove(entry);
        } else {
            arrivals.remove(position);
            position.setLane(null);
        }
        if (isReady) {
            if (position != null) {
                lane.ready.remove(position.node());
            }
            ready--;
            if (lane.count(true) == 0) {
                roundRobin.remove(lane);
            }
        }
        count(lane, -1);
    }

    private void count(Lane lane, int change) {
        boolean wasInUse = lane.size > 0;
        size += change;
        lane.size += change;
        lanesInUse += (lane.size > 0 ? 1 : 0) - (wasInUse ? 1 : 0);
        if (lane.tenant != null) {
            lane.tenant.size += change;
            if (!wasInUse) {
                lane.tenant.lanes.add(lane.inTenant);
            } else if (lane.size == 0) {
                lane.tenant.lanes.remove(lane.inTenant);
            }
        }
    }

    @Nullable
    QueueEntry oldestPlain() {
        return noTenant.plain.first();
    }

    @Nullable
    QueueEntry oldest() {
        Position first = arrivals.first();
        return QueueEntry.older(oldestPlain(), first == null ? null : first.entry());
    }

    /** The entry that would go next. Some entry must be ready. */
    QueueEntry peek() {
        Lane lane = requireNonNull(roundRobin.first());
        return requireNonNull(QueueEntry.older(lane.plain.first(), lane.ready.first()));
    }

    /** Like {@link #peek}, and sends that entry's lane to the back. */
    QueueEntry takeTurn() {
        QueueEntry next = peek();
        if (roundRobin.size() > 1) {
            Lane lane = requireNonNull(roundRobin.first());
            roundRobin.remove(lane);
            roundRobin.add(lane);
        }
        return next;
    }

    /** A newcomer waits for its own lane, and for one entry of each other lane a round, while they have any. */
    long ahead(@Nullable Lane own, boolean readyOnly) {
        long inOwn = own == null ? 0 : own.count(readyOnly);
        int others = lanesInUse - (own == null || own.size == 0 ? 0 : 1);
        return Math.min(count(readyOnly), inOwn + (inOwn + 1) * others);
    }
}
