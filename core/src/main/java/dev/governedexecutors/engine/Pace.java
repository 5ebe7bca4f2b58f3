package dev.governedexecutors.engine;

import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.engine.overload.AdaptiveLimit;
import dev.governedexecutors.engine.overload.Overload;
import dev.governedexecutors.engine.overload.Predictor;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Applies the arithmetic of overload to a pool: it feeds the {@link Predictor}, the {@link Overload} and the
 * {@link AdaptiveLimit}, and turns their answers into a shorter queue and a lower limit. Guarded by the floor's lock.
 */
final class Pace {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_RETRY = 60;
    private static final long[] NO_AGES = {};

    final Predictor predictor;

    private final Floor floor;
    private final Overload overload = new Overload();
    private @Nullable AdaptiveLimit adaptive;
    private long[] ages = NO_AGES;
    private long forecastAt;
    private long staleAt;
    private long limitReachedAt;
    private boolean scouting;
    private int longLived;

    /** The places within {@code max-wait}, and those that the door may fill unasked. */
    private int allowance;

    private int doorPlaces;

    Pace(Floor floor) {
        this.floor = floor;
        this.predictor = new Predictor(horizonOf(floor.tuning));
        this.adaptive = floor.settings.adaptive() ? new AdaptiveLimit(floor.tuning.maxSize()) : null;
    }

    private long horizon() {
        return horizonOf(floor.tuning);
    }

    private static long horizonOf(Tuning tuning) {
        return tuning.isPaced() ? Math.min(tuning.maxWait(), tuning.deadline()) : SECOND;
    }

    /** Before new settings come into force. Returns whether the adaptive limit, and what it has learnt, still stands. */
    boolean retune(PoolSettings settings, Tuning tuning) {
        staleAt = 0;
        predictor.horizon(horizonOf(tuning));
        boolean stands = adaptive != null && settings.adaptive() && tuning.maxSize() == floor.tuning.maxSize();
        if (!stands) {
            adaptive = settings.adaptive() ? new AdaptiveLimit(tuning.maxSize()) : null;
        }
        return stands;
    }

    /** A task has begun, and that many now run. */
    void began(Worker worker, int running) {
        if (adaptive != null && !floor.hasFreeSlot()) {
            limitReachedAt = worker.startedAt;
            // Just after the limit has risen, most slots are taken by tasks that have yet to load the dependency.
            if (running >= floor.limit() - floor.limit() / 16 && !scouting) {
                worker.cohort = adaptive.started(worker.startedAt);
            }
        }
    }

    /** A task's body has returned, and its slot is free. */
    void ended(Worker worker, long run, long now) {
        predictor.record(run, floor.limit());
        if (adaptive != null) {
            if (worker.cohort != null) {
                worker.cohort.ended(run);
                worker.cohort = null;
            }
            if (adaptive.ended(now, predictor.mean(), horizon(), overload.isPersistent())) {
                staleAt = now;
            }
            refresh(now);
        }
    }

    /** For the times when no submitter asks for a forecast: only the adaptive limit needs one then. */
    void keepUp(long now) {
        if (adaptive != null) {
            refresh(now);
        }
    }

    /** Makes sure that the forecast is recent. */
    void refresh(long now) {
        if (now < staleAt) {
            return;
        }
        long busyBefore = predictor.busyTime();
        forecast(now);
        double mean = predictor.mean();
        double idle = (double) (floor.limit() - longLived) * (double) (now - forecastAt)
                - (double) (predictor.busyTime() - busyBefore);
        overload.idled(Math.max(0, idle) / mean);
        forecastAt = now;
        if (adaptive != null) {
            adapt(adaptive, now);
        }
        Tuning tuning = floor.tuning;
        allowance = Math.min(tuning.capacity(), predictor.positionsWithin(tuning.maxWait()));
        doorPlaces = Math.min(places(), predictor.positionsWithin(tuning.deadline()));
        // A forecast looks at every worker, so a large crew gets fewer.
        long soonest = Math.max(predictor.isCold() ? 0 : horizon() / 256, 20_000 + 200L * floor.crew.size());
        staleAt = now + Math.max(Math.min(soonest, SECOND), Math.min((long) mean / 2, horizon() / 16));
    }

    private void forecast(long now) {
        int size = floor.crew.size();
        if (ages.length < size || ages.length > 4 * size + 16) {
            ages = Arrays.copyOf(ages, size + size / 2);
        }
        int running = 0;
        longLived = 0;
        for (Worker worker : floor.crew.workers()) {
            if (worker.runsLongLived()) {
                longLived++;
            } else if (worker.task != null) {
                ages[running++] = Math.max(0, now - worker.startedAt);
            }
        }
        predictor.forecast(ages, running, floor.limit() - longLived);
    }

    private void adapt(AdaptiveLimit search, long now) {
        if (!floor.hasFreeSlot()) {
            limitReachedAt = now;
        } else if ((now - limitReachedAt) / 10.0 > Math.max((double) floor.tuning.maxWait(), predictor.mean())) {
            search.disengage();
        }
        int wanted = search.limit(predictor.stuck() + longLived);
        // If nothing could start, nothing would ever show that the running tasks are stuck and not just slow.
        int limit = Math.max(wanted, Math.min(predictor.standingStill() + longLived + 1, floor.tuning.maxSize()));
        scouting = limit > wanted;
        if (limit != floor.limit()) {
            floor.limit(limit);
            forecast(now);
        }
    }

    /** How far back in the queue a task may be under {@code max-wait}. */
    int places() {
        return isCut() ? Math.min(allowance, Overload.shortQueue(floor.limit())) : allowance;
    }

    boolean isCut() {
        return overload.isStanding() && floor.tuning.maxWait() < Timekeeper.NEVER;
    }

    int doorPlaces() {
        return floor.tuning.isPaced() ? doorPlaces : floor.tuning.capacity();
    }

    /** When the forecast goes out of date. */
    long staleAt() {
        return staleAt;
    }

    /** Until when the door may go by {@link #doorPlaces}. */
    long goodUntil() {
        return floor.tuning.isPaced() ? staleAt : Timekeeper.NEVER;
    }

    /** A task was turned away for want of room or time. */
    void refused(long now) {
        if (floor.tuning.isPaced()) {
            long drain = Math.min(floor.tuning.maxWait(), predictor.waitAt(Math.max(allowance, floor.limit())));
            overload.refused(now, allowance, floor.limit(), drain);
        }
    }

    /** The time that the present queue needs to drain, in whole seconds. */
    Duration retryAfter(long now) {
        refresh(now);
        long seconds = (predictor.waitAt(floor.backlog.size() + 1L) + SECOND - 1) / SECOND;
        return Duration.ofSeconds(Math.max(1, Math.min(seconds, LONGEST_RETRY)));
    }
}
