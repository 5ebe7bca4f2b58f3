package dev.governedexecutors.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.internal.collections.SortedQueue;
import dev.governedexecutors.internal.concurrent.Ticker;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queued entries by priority, then tenant, then arrival. An entry is <em>ready</em> unless it waits for another of
 * its key. A priority or tenant with no entry takes no memory.
 */
final class PriorityIndex {
    /** Every tenth start may go to a lower priority whose next entry has waited this long. */
    private static final long STARVING = TimeUnit.SECONDS.toNanos(10);

    private static final int ONE_IN = 10;

    /** A prediction adds up no more levels than this, and then assumes the worst. */
    private static final int MOST_LEVELS = 64;

    private final Ticker ticker;
    private final PriorityLevel normal = new PriorityLevel(0);
    private final SortedQueue<PriorityLevel> levels = new SortedQueue<>();
    private final SortedQueue<PriorityLevel> readyLevels = new SortedQueue<>();

    /** Not a hash table, which would now and then copy all its entries in one step. */
    private final Map<String, PriorityLevel.Tenant> tenants = new TreeMap<>();

    private int size;
    private int starts;
    private int lastFavoured = Integer.MAX_VALUE;

    PriorityIndex(Ticker ticker) {
        this.ticker = ticker;
    }

    int size() {
        return size;
    }

    /** Adds an entry that is not yet ready. */
    void add(QueueEntry entry) {
        PriorityLevel.Lane lane = findOrMakeLane(entry.priority(), entry.tenant());
        PriorityLevel level = lane.level();
        if (level.count(false) == 0) {
            levels.add(level.inAll());
        }
        level.add(entry, lane);
        size++;
    }

    private PriorityLevel.Lane findOrMakeLane(int priority, @Nullable String name) {
        PriorityLevel level = priority == 0 ? normal : levels.ceiling(priority);
        if (level == null || level.priority() != priority) {
            level = new PriorityLevel(priority);
        }
        if (name == null) {
            return level.noTenant();
        }
        PriorityLevel.Tenant known = tenants.get(name);
        PriorityLevel.Tenant tenant = known != null ? known : new PriorityLevel.Tenant(name);
        PriorityLevel.Lane lane = tenant.laneAt(priority);
        lane = lane != null ? lane : new PriorityLevel.Lane(level, tenant);
        if (known == null) {
            tenants.put(name, tenant);
        }
        return lane;
    }

    private PriorityLevel.Lane laneOf(QueueEntry queued) {
        Position position = queued.position();
        return position == null ? normal.noTenant() : position.lane();
    }

    void markReady(QueueEntry entry) {
        PriorityLevel.Lane lane = laneOf(entry);
        if (lane.level().count(true) == 0) {
            readyLevels.add(lane.level().inReady());
        }
        lane.level().markReady(entry, lane);
    }

    void remove(QueueEntry entry, boolean isReady) {
        PriorityLevel.Lane lane = laneOf(entry);
        PriorityLevel level = lane.level();
        level.remove(entry, lane, isReady);
        size--;
        if (level.count(true) == 0) {
            readyLevels.remove(level.inReady());
        }
        if (level.count(false) == 0) {
            levels.remove(level.inAll());
        }
        PriorityLevel.Tenant tenant = lane.tenant();
        if (tenant != null && tenant.size() == 0) {
            tenants.remove(tenant.name());
        }
    }

    /** The entry to start now, if any is ready. It uses up its tenant's turn. */
    @Nullable
    QueueEntry takeTurn() {
        PriorityLevel level = readyLevels.last();
        if (level == null) {
            return null;
        }
        if (readyLevels.size() > 1 && ++starts >= ONE_IN) {
            starts = 0;
            level = starvingBelow(level);
        }
        return level.takeTurn();
    }

    /** The lower levels are looked at in rotation, so that none can shut out another. */
    private PriorityLevel starvingBelow(PriorityLevel top) {
        PriorityLevel level = readyLevels.lower(Math.min(lastFavoured, top.priority()));
        level = level != null ? level : requireNonNull(readyLevels.lower(top.priority()));
        lastFavoured = level.priority();
        return ticker.now() - level.peek().acceptedAt() >= STARVING ? level : top;
    }

    @Nullable
    QueueEntry oldestPlain() {
        return normal.oldestPlain();
    }

    @Nullable
    QueueEntry oldestOfLowestPriority() {
        PriorityLevel lowest = levels.first();
        return lowest == null ? null : lowest.oldest();
    }

    int queuedBy(String name) {
        PriorityLevel.Tenant tenant = tenants.get(name);
        return tenant == null ? 0 : tenant.size();
    }

    /** How many entries would start before a newcomer: of all that are queued, or of the ready ones alone. */
    long ahead(QueueEntry newcomer, boolean readyOnly) {
        long ahead = 0;
        PriorityLevel level = levels.ceiling(newcomer.priority());
        for (int seen = 0; level != null; level = levels.after(level.inAll())) {
            if (++seen > MOST_LEVELS) {
                return size;
            }
            ahead += level.priority() == newcomer.priority()
                    ? level.ahead(laneIn(level, newcomer.tenant()), readyOnly)
                    : level.count(readyOnly);
        }
        return ahead;
    }

    private PriorityLevel.@Nullable Lane laneIn(PriorityLevel level, @Nullable String name) {
        if (name == null) {
            return level.noTenant();
        }
        PriorityLevel.Tenant tenant = tenants.get(name);
        return tenant == null ? null : tenant.laneAt(level.priority());
    }
}
