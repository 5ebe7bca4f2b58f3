package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.collections.LinkedQueue;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.overload.AdaptiveLimit;
import dev.governedexecutors.internal.overload.Cohort;
import dev.governedexecutors.internal.overload.OverloadDetector;
import dev.governedexecutors.internal.overload.Predictor;
import dev.governedexecutors.internal.overload.RunTimeAverage;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import dev.governedexecutors.internal.settings.LiveSettings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Applies the arithmetic of overload to a limiter. It feeds the {@link Predictor}, the {@link OverloadDetector} and the
 * {@link AdaptiveLimit}, and turns their answers into a shorter queue and a lower limit.
 */
final class OverloadController {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_RETRY = 60;
    private static final long[] NO_AGES = {};

    private final LiveSettings settings;
    private final ConcurrencyLimit limit;
    private final SlotAllocator allocator;
    private final RunnerRegistry runners;
    private final RunTimeAverage average;
    private final Predictor predictor;
    private final OverloadDetector overload = new OverloadDetector();
    private @Nullable AdaptiveLimit adaptive;

    private long[] ages = NO_AGES;
    private long forecastAt;

    /** All the time that slots had been busy by the last forecast. It wraps round. */
    private long busyTime;

    private long staleAt;
    /** Since the adaptive limit was last updated. */
    private boolean limitWasReached;

    private int longLived;

    /** The positions in the queue that are within {@code max-wait}, and those also within the pool's deadline. */
    private int withinMaxWait;

    private int withinBoth;

    OverloadController(LiveSettings settings, ConcurrencyLimit limit, SlotAllocator allocator, RunnerRegistry runners) {
        this.settings = settings;
        this.limit = limit;
        this.allocator = allocator;
        this.runners = runners;
        this.average = new RunTimeAverage(horizon());
        this.predictor = new Predictor(average);
        this.adaptive =
                settings.get().adaptive() ? new AdaptiveLimit(settings.get().maxSize()) : null;
    }

    Predictor predictor() {
        return predictor;
    }

    private long horizon() {
        EffectiveSettings now = settings.get();
        return now.boundsWait() ? Math.min(now.maxWait(), now.deadline()) : SECOND;
    }

    /** Puts new settings into force. What the adaptive limit has learnt stands, unless {@code max-size} changes. */
    void reconfigure(EffectiveSettings next) {
        if (adaptive == null
                || !next.adaptive()
                || next.maxSize() != settings.get().maxSize()) {
            adaptive = next.adaptive() ? new AdaptiveLimit(next.maxSize()) : null;
            limit.adaptTo(Integer.MAX_VALUE);
        }
        settings.set(next);
        limit.update();
        average.setHorizon(horizon());
        staleAt = 0;
    }

    void started(Slot slot) {
        if (adaptive != null) {
            limitWasReached |= !allocator.hasFreeSlot();
            int concurrency = adaptive.live(allocator.running());
            slot.track(concurrency, adaptive.started(concurrency, slot.startedAt()));
        }
    }

    /** A slot is no longer busy with a ticket that was not long-lived. */
    void finished(Slot slot, long run, long now) {
        recordRun(run, slot.wasAlone(), now);
        average.checkWait(slot.acceptedAt(), slot.startedAt());
        if (slot.concurrency() > 0) {
            reportToAdaptiveLimit(slot, run, now);
        }
    }

    /** @param idle whether the ticket's end left the limiter idle */
    void recordRun(long run, boolean idle, long now) {
        average.record(run, limit.get(), idle);
        if (idle && run > staleAt - forecastAt) {
            // The forecast counted on this ticket, and a burst could come before the next.
            staleAt = Math.min(staleAt, now);
        }
    }

    private void reportToAdaptiveLimit(Slot slot, long run, long now) {
        Cohort.Member member = slot.member();
        int concurrency = slot.concurrency();
        slot.track(0, null);
        if (slot.wasRefused() && member != null) {
            member.withdraw();
        } else if (!slot.wasRefused() && adaptive != null) {
            boolean urgent = adaptive.ended(concurrency, member, run, slot.hasSucceeded(), now);
            // A pool that stood still was allowed one more start, and not one for every end until the next forecast.
            staleAt = urgent || (limit.get() > adaptive.limit() && allocator.queued() > 0) ? now : staleAt;
            refresh(now);
        }
    }

    /** For the times when no submitter asks for a forecast: only the adaptive limit needs one then. */
    void refreshIfAdaptive(long now) {
        if (adaptive != null) {
            refresh(now);
        }
    }

    /** Makes sure that the forecast is recent. */
    void refresh(long now) {
        if (now < staleAt) {
            return;
        }
        long busyBefore = busyTime;
        forecast(now);
        double mean = predictor.mean();
        double idle =
                (double) (limit.get() - longLived) * (double) (now - forecastAt) - (double) (busyTime - busyBefore);
        overload.idled(Math.max(0, idle) / mean);
        forecastAt = now;
        if (adaptive != null) {
            adapt(adaptive, now);
        }
        withinMaxWait = predictor.positionsWithin(settings.get().maxWait());
        withinBoth = Math.min(
                allowedPositions(), predictor.positionsWithin(settings.get().deadline()));
        // A forecast looks at every slot, so a large pool gets fewer.
        long soonest = Math.max(
                predictor.isCold() ? 0 : horizon() / 256,
                20_000 + 200L * allocator.slots().size());
        staleAt = now + Math.max(Math.min(soonest, SECOND), Math.min((long) mean / 2, horizon() / 16));
    }

    private void forecast(long now) {
        LinkedQueue<Slot> slots = allocator.slots();
        if (ages.length < slots.size() || ages.length > 4 * slots.size() + 16) {
            ages = new long[slots.size() + slots.size() / 2];
        }
        int busy = 0;
        longLived = 0;
        busyTime = average.total();
        for (Slot slot = slots.first(); slot != null; slot = slots.after(slot)) {
            if (slot.isLongLived()) {
                longLived++;
            } else if (slot.isBusy()) {
                busyTime += Math.max(0, now - slot.startedAt());
                ages[busy++] = Math.max(0, now - slot.stepStartedAt());
            }
        }
        predictor.forecast(ages, busy, limit.get() + runners.replacements() - longLived, now);
    }

    private void adapt(AdaptiveLimit search, long now) {
        EffectiveSettings current = settings.get();
        search.update(
                new AdaptiveLimit.Conditions(
                        predictor.stuck() + longLived,
                        limitWasReached || !allocator.hasFreeSlot(),
                        overload.isOverloaded(),
                        predictor.mean(),
                        horizon()),
                now);
        limitWasReached = false;
        int wanted = search.limit();
        // If nothing could start, nothing would ever show that the running tickets are stuck and not just slow.
        int next = Math.max(wanted, Math.min(predictor.standingStill() + longLived + 1, current.maxSize()));
        if (next != limit.get()) {
            if (allocator.hasOvertakers()) {
                allocator.drainSubmissions();
            }
            limit.adaptTo(next);
            allocator.drainSubmissions();
            forecast(now);
        }
    }

    /** How far back in the queue a ticket may be under {@code max-wait}. */
    int allowedPositions() {
        boolean shortened = overload.isStanding() && settings.get().maxWait() < Ticker.NEVER;
        return shortened
                ? Math.min(withinMaxWait, overload.shortQueue(limit.get(), predictor.spread()))
                : withinMaxWait;
    }

    /** How many places the submission queue may fill without a further forecast. It can be negative. */
    int safePlaces() {
        EffectiveSettings now = settings.get();
        return now.boundsWait() ? Math.min(now.capacity(), withinBoth - runners.heldUpByCallbacks()) : now.capacity();
    }

    /** When the forecast goes out of date. */
    long staleAt() {
        return staleAt;
    }

    /** A ticket was turned away for want of room or time. */
    void refused(long now) {
        EffectiveSettings current = settings.get();
        if (current.boundsWait()) {
            int places = Math.min(current.capacity(), withinMaxWait);
            long drain = Math.min(current.maxWait(), predictor.waitAt(Math.max(places, limit.get())));
            // Without the limit such tasks would not wait at all, so their queue is cut short sooner.
            boolean failsFast = adaptive != null && adaptive.isHeldByFailures();
            overload.refused(now, limit.get(), failsFast ? drain / 4 : drain);
        }
    }

    /** The time that the present queue needs to drain, in whole seconds. */
    Duration retryAfter(long now) {
        refresh(now);
        long seconds = (predictor.waitAt(allocator.queued() + 1L) + SECOND - 1) / SECOND;
        return Duration.ofSeconds(Math.max(1, Math.min(seconds, LONGEST_RETRY)));
    }
}
