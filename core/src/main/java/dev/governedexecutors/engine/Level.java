package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.engine.Turns.Entry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The queued tasks of one priority. Each tenant has a lane, and the lanes take turns; no tenant is a lane too. */
final class Level {
    private static final Comparator<Entry> BY_ARRIVAL = Comparator.comparingLong(entry -> entry.arrival);

    final int priority;

    private final Chain<Entry> entries = new Chain<>();
    private final Map<@Nullable String, Lane> lanes = new HashMap<>(2);

    /** The lanes that have a ready task, next to go first. */
    private final Chain<Lane> rota = new Chain<>();

    private int ready;

    Level(int priority) {
        this.priority = priority;
    }

    /** One tenant's tasks. Most become ready in the order they came; those that a key held back are sorted in. */
    static final class Lane {
        private final @Nullable String tenant;
        private final Chain<Entry> inOrder = new Chain<>();
        private final TreeSet<Entry> late = new TreeSet<>(BY_ARRIVAL);
        private long newest = -1;
        private int size;
        private Chain.@Nullable Link<Lane> inRota;

        private Lane(@Nullable String tenant) {
            this.tenant = tenant;
        }

        private int count(boolean readyOnly) {
            return readyOnly ? inOrder.size() + late.size() : size;
        }

        private Entry first() {
            Entry first = inOrder.first();
            return first == null || (!late.isEmpty() && late.first().arrival < first.arrival) ? late.first() : first;
        }
    }

    Lane laneOf(@Nullable String tenant) {
        return lanes.computeIfAbsent(tenant, Lane::new);
    }

    int size() {
        return entries.size();
    }

    int count(boolean readyOnly) {
        return readyOnly ? ready : size();
    }

    boolean hasReady() {
        return ready > 0;
    }

    void add(Entry entry) {
        entry.inLevel = entries.add(entry);
        entry.lane.size++;
    }

    void ready(Entry entry) {
        Lane lane = entry.lane;
        if (entry.arrival > lane.newest) {
            lane.newest = entry.arrival;
            entry.inLane = lane.inOrder.add(entry);
        } else {
            lane.late.add(entry);
        }
        entry.ready = true;
        ready++;
        if (lane.inRota == null) {
            lane.inRota = rota.add(lane);
        }
    }

    void remove(Entry entry) {
        Lane lane = entry.lane;
        entries.remove(entry.inLevel);
        if (entry.ready) {
            ready--;
            if (entry.inLane != null) {
                lane.inOrder.remove(entry.inLane);
            } else {
                lane.late.remove(entry);
            }
            if (lane.count(true) == 0) {
                rota.remove(lane.inRota);
                lane.inRota = null;
            }
        }
        if (--lane.size == 0) {
            lanes.remove(lane.tenant);
        }
    }

    Entry oldest() {
        return requireNonNull(entries.first());
    }

    Entry peek() {
        return requireNonNull(rota.first()).first();
    }

    /** The next entry; its lane goes to the back. */
    Entry takeTurn() {
        Entry next = peek();
        if (rota.size() > 1) {
            rota.remove(next.lane.inRota);
            next.lane.inRota = rota.add(next.lane);
        }
        return next;
    }

    /** A newcomer waits for its own lane, and for one task of each other lane a round, while they have any. */
    long ahead(@Nullable String tenant, boolean readyOnly) {
        Lane lane = lanes.get(tenant);
        long own = lane == null ? 0 : lane.count(readyOnly);
        int others = lanes.size() - (lane == null ? 0 : 1);
        return Math.min(count(readyOnly), own + (own + 1) * others);
    }
}
