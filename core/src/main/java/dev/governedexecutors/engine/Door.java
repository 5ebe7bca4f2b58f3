package dev.governedexecutors.engine;

import dev.governedexecutors.engine.sync.Headroom;
import dev.governedexecutors.engine.sync.Mutex;
import dev.governedexecutors.engine.sync.Padded;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The producers' side of a pool: it appends a task to the inbox while the pool holds fewer tasks than a bound that the
 * floor publishes. The bound never overstates the room, and a task that the door turns away is judged again, exactly,
 * under both locks.
 *
 * <p>The fields here change seldom, so both sides read them from their own caches. What changes with every task is in
 * {@link Tail} and {@link Inbox}.
 */
final class Door extends Padded {
    private static final long UNKNOWN = Long.MIN_VALUE / 2;

    /** The parked worker that the next producer must wake. Set under the floor's lock; anyone may take it. */
    final AtomicReference<@Nullable Worker> bell = new AtomicReference<>();

    private final Tail tail = new Tail();
    final Inbox inbox = new Inbox(tail.last);

    /** Written under the floor's lock. */
    private volatile int bound;

    /** Likewise. For tasks from views: a keyed one may need a place although a slot is free. */
    private volatile int keyedBound;

    /** Likewise. A bound that comes from a forecast goes out of date, even if nothing happens. */
    private volatile long boundUntil = Timekeeper.NEVER;

    /** Written under both locks: set while the bound is exact, and so can refuse a plain task as well as accept one. */
    private volatile @Nullable Verdict full;

    /** Written under both locks: whether tasks with a priority or a tenant may come this way. */
    boolean overtaking;

    /**
     * Written under both locks. A submitter reads it with none, and gets a recent one. It must not read the floor's, whose cache
     * line the workers write with every task.
     */
    Tuning tuning;

    Door(Tuning tuning) {
        this.tuning = tuning;
    }

    /**
     * On what terms a task with a deadline of its own may pass.
     *
     * @param least the shortest such deadline that the bound was worked out for
     * @param round when the patrol will see the inbox; an earlier deadline would be missed
     * @param until when the forecast behind the bound goes out of date
     */
    record Terms(long least, int bound, long round, long until) {
        int boundFor(Task task, Route route) {
            return route.deadline() >= least && task.deadline >= round && task.acceptedAt < until ? bound : 0;
        }
    }

    /** The door's lock, and what it guards. */
    private static final class Tail extends Mutex {
        Task last = new Task(null);
        long appended;
        long releasedSeen = UNKNOWN;

        /** Plain tasks that {@link #refusal} has turned away, and that the ledger has yet to count. */
        long refused;

        /** Set under both locks, and void once they are next taken. */
        @Nullable
        Terms terms;
    }

    /** Accepts the task, unless the pool is at or near a limit. */
    boolean offer(Task task, Route route) {
        if (bell.getPlain() != null) {
            // Waking a worker is the deepest call here, and must not be left half done.
            Headroom.require(task.acceptedAt);
        }
        Tail end = tail;
        end.lock();
        try {
            int room = task.acceptedAt >= boundUntil ? 0 : boundFor(task, route);
            if (end.appended - end.releasedSeen >= room) {
                long released = inbox.released();
                if (end.appended - released >= room) {
                    return false;
                }
                end.releasedSeen = released;
            }
            end.appended++;
            Task last = end.last;
            end.last = task;
            last.later = task;
        } finally {
            end.release();
        }
        Worker sleeper = takeBell();
        if (sleeper != null) {
            sleeper.wake();
        }
        return true;
    }

    private int boundFor(Task task, Route route) {
        if (route.deadline() < Timekeeper.NEVER) {
            Terms terms = tail.terms;
            return terms == null || route.reorders() ? 0 : Math.min(bound, terms.boundFor(task, route));
        }
        if (!route.reorders()) {
            return bound;
        }
        return route.overtakes() && !overtaking ? 0 : keyedBound;
    }

    /** Under both locks. */
    void admitOn(Terms terms) {
        tail.terms = terms;
    }

    /** Refuses and counts a plain task, if the pool was just found full and still is. Takes only the door's lock. */
    @Nullable
    Verdict refusal() {
        if (full == null) {
            return null;
        }
        Tail end = tail;
        end.lock();
        try {
            if (end.appended - inbox.released() < bound) {
                full = null;
            }
            Verdict verdict = full;
            end.refused += verdict == null ? 0 : 1;
            return verdict;
        } finally {
            end.release();
        }
    }

    @Nullable
    Worker takeBell() {
        return bell.get() == null ? null : bell.getAndSet(null);
    }

    /** Under the floor's lock, and after {@link Inbox#publish}: how many tasks the pool may hold, and until when. */
    void bound(int tasks, int keyedTasks, long until) {
        keyedBound = keyedTasks;
        bound = tasks;
        boundUntil = until;
    }

    /** Starts a hold of both locks. Returns the refusals to count. */
    long lock() {
        tail.lock();
        long refused = tail.refused;
        tail.refused = 0;
        tail.terms = null;
        return refused;
    }

    /** Ends a hold of both locks, under which tasks can be accepted past the inbox, so that the count released falls. */
    void unlock(@Nullable Verdict whileFull) {
        if (full != null || whileFull != null) {
            full = whileFull;
        }
        tail.releasedSeen = UNKNOWN;
        tail.release();
    }
}
