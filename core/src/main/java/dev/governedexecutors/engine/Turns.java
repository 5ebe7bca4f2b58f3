package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An index of the queue by priority, then tenant, then arrival. It exists only while the queue holds tasks that need it.
 * An entry is <em>ready</em> unless it waits for another task of its key.
 */
final class Turns {
    /** Every tenth start may go to a lower priority whose next task has waited this long. */
    private static final long STARVING = TimeUnit.SECONDS.toNanos(10);

    private static final int ONE_IN = 10;

    /** A prediction adds up no more levels than this, and then assumes the worst. */
    private static final int MOST_LEVELS = 64;

    private final TreeMap<Integer, Level> levels = new TreeMap<>();
    private final TreeMap<Integer, Level> readyLevels = new TreeMap<>();
    private final Map<String, Integer> byTenant = new HashMap<>(0);
    private int size;
    private long arrivals;
    private int starts;
    private int lastFavoured = Integer.MAX_VALUE;

    /** A queued task's place in the index. */
    static final class Entry {
        final Task task;
        final long arrival;
        final Level level;
        final Level.Lane lane;
        boolean ready;
        Chain.@Nullable Link<Entry> inLevel, inLane, inLine;

        private Entry(Task task, long arrival, Level level, Level.Lane lane) {
            this.task = task;
            this.arrival = arrival;
            this.level = level;
            this.lane = lane;
        }
    }

    /** Adds a task that is not yet ready. */
    Entry add(Task task) {
        Route route = task.route();
        Level level = levels.computeIfAbsent(route.priority(), Level::new);
        Entry entry = new Entry(task, arrivals++, level, level.laneOf(route.tenant()));
        level.add(entry);
        size++;
        if (route.tenant() != null) {
            byTenant.merge(route.tenant(), 1, Integer::sum);
        }
        return entry;
    }

    void ready(Entry entry) {
        if (!entry.level.hasReady()) {
            readyLevels.put(entry.level.priority, entry.level);
        }
        entry.level.ready(entry);
    }

    void remove(Entry entry) {
        Level level = entry.level;
        level.remove(entry);
        size--;
        if (!level.hasReady()) {
            readyLevels.remove(level.priority);
        }
        if (level.size() == 0) {
            levels.remove(level.priority);
        }
        String tenant = entry.task.route().tenant();
        if (tenant != null) {
            byTenant.computeIfPresent(tenant, (name, count) -> count == 1 ? null : count - 1);
        }
    }

    /** The task to start now, if any is ready. It uses up its tenant's turn. */
    @Nullable
    Task next(Timekeeper clock) {
        if (readyLevels.isEmpty()) {
            return null;
        }
        Level level = requireNonNull(readyLevels.get(readyLevels.lastKey()));
        if (readyLevels.size() > 1 && ++starts >= ONE_IN) {
            starts = 0;
            level = starvingBelow(level, clock.now());
        }
        return level.takeTurn().task;
    }

    /** The lower levels are looked at in rotation, so that none can shut out another. */
    private Level starvingBelow(Level top, long now) {
        Map.Entry<Integer, Level> lower = readyLevels.lowerEntry(Math.min(lastFavoured, top.priority));
        Level level = requireNonNull(lower != null ? lower : readyLevels.lowerEntry(top.priority))
                .getValue();
        lastFavoured = level.priority;
        return now - level.peek().task.acceptedAt >= STARVING ? level : top;
    }

    /** The oldest task of the lowest priority. */
    Task leastImportant() {
        return requireNonNull(levels.firstEntry()).getValue().oldest().task;
    }

    int queuedBy(String tenant) {
        return byTenant.getOrDefault(tenant, 0);
    }

    /** How many tasks would start before a newcomer: of all that are queued, or of the ready ones alone. */
    long ahead(Route route, boolean readyOnly) {
        long ahead = 0;
        int seen = 0;
        for (Level level : levels.tailMap(route.priority(), true).values()) {
            if (++seen > MOST_LEVELS) {
                return size;
            }
            ahead += level.priority == route.priority()
                    ? level.ahead(route.tenant(), readyOnly)
                    : level.count(readyOnly);
        }
        return ahead;
    }
}
