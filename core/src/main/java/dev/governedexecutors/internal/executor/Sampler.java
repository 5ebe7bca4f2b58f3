package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.diagnosis.BacklogRule;
import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.diagnosis.Diagnostician;
import dev.governedexecutors.internal.diagnosis.Sample;
import dev.governedexecutors.internal.diagnosis.Stacks;
import dev.governedexecutors.internal.executor.HeldSlot.WaitKind;
import dev.governedexecutors.internal.limiter.LimiterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a pool's samples for its diagnosis, on the pool's monitor thread. The counts are copied under the limiter's locks.
 * CPU times, stack traces, judgement and logging come after them.
 */
final class Sampler {
    /** A stack trace stops its thread, and on some JVMs all of them, so a large pool is only sampled. */
    private static final int MOST_WATCHED = 32;

    private final PoolContext pool;
    private final BoundedExecutor monitor;
    private final long createdAt;
    private final AtomicBoolean sampling = new AtomicBoolean();
    private final AtomicBoolean describing = new AtomicBoolean();

    /** Made at the first sample, and not while the application starts. Only the monitor thread touches it. */
    private @Nullable Analysis analysis;

    Sampler(PoolContext pool, long now) {
        this.pool = pool;
        this.monitor = pool.limiter().background().monitor();
        this.createdAt = now;
    }

    boolean needsSamples() {
        return sampling.get() || pool.findings().hasAny();
    }

    void sampleSoon() {
        monitor.executeOnce(sampling, () -> {
            try {
                if (analysis == null) {
                    analysis = new Analysis();
                }
                analysis.sample();
            } finally {
                sampling.set(false);
            }
        });
    }

    void describeSaturationSoon() {
        monitor.executeOnce(describing, () -> {
            describing.set(false);
            Reading reading = pool.limiter().inspect(view -> new Reading(view, 0));
            pool.findings().saturated(reading.active, reading.queued, reading.stacks());
        });
    }

    /** What is copied under the locks. */
    private static final class Reading {
        private final long now;
        private final int active;
        private final int queued;
        private final Sample counts;
        private final List<CpuMeter.Reading> watched = new ArrayList<>();
        private final List<HeldSlot> busy = new ArrayList<>();
        private boolean anyWaits;

        Reading(LimiterView view, long quiet) {
            RejectionPolicy policy = view.settings().policy();
            now = view.now();
            active = view.active();
            queued = view.queued();
            counts = new Sample(
                    now,
                    active,
                    view.limit(),
                    queued,
                    view.settings().capacity(),
                    view.submitted(),
                    view.turnedAway(),
                    policy == RejectionPolicy.BLOCK || policy == RejectionPolicy.CALLER_RUNS,
                    quiet,
                    view.runTimes(),
                    Sample.Cpu.UNKNOWN);
            view.forEachSlot(slot -> add((HeldSlot) slot));
        }

        private void add(HeldSlot slot) {
            anyWaits |= slot.currentWait() != null;
            if (slot.isLongLived() || !slot.hasThread()) {
                return;
            }
            // A caller's thread also works outside its calls, so its CPU time says nothing about them.
            if (watched.size() < MOST_WATCHED && slot instanceof ThreadSlot worker) {
                watched.add(new CpuMeter.Reading(slot.thread(), worker.cpu(), slot.busyTime(now)));
            }
            if (busy.size() < MOST_WATCHED && slot.isBusy()) {
                busy.add(slot);
            }
        }

        Stacks stacks() {
            return new Stacks(
                    busy.stream().map(slot -> Stacks.traceOf(slot.thread())).toList(), (int) busy.stream()
                            .map(HeldSlot::currentWait)
                            .filter(wait -> wait != null && wait.kind() == WaitKind.TIMED)
                            .count());
        }
    }

    /** What lasts from one sample to the next. */
    private final class Analysis {
        private final CpuMeter cpu = new CpuMeter();
        private final Diagnostician diagnostician = new Diagnostician(Sample.idle(createdAt, cpu.read(List.of())));
        private final DeadlockDetector deadlocks = new DeadlockDetector(pool);
        private final BacklogRule callbacks =
                BacklogRule.forCallbacks(pool.limiter().background().callbacks());
        private final BacklogRule interrupts =
                BacklogRule.forInterrupts(pool.limiter().background().interrupts());
        private long lastTurnedAway;
        private long refusingSince = Ticker.NEVER;

        void sample() {
            Reading reading = pool.limiter().inspect(view -> new Reading(view, quiet(view)));
            deadlocks.look(reading.anyWaits);
            Map<Code, String> found =
                    diagnostician.add(reading.counts.with(cpu.read(reading.watched)), reading::stacks);
            int bound = pool.limiter().settings().callbackThreads();
            Stream.of(callbacks.judge(bound, reading.now), interrupts.judge(bound, reading.now))
                    .filter(Objects::nonNull)
                    .forEach(late -> found.merge(Code.STALLED, late, (stall, more) -> stall + " " + more));
            pool.findings().update(found, diagnostician.advice(), reading.now);
        }

        /** How long work has waited, or been refused for want of a slot, with nothing finishing. */
        private long quiet(LimiterView view) {
            boolean refusing = view.turnedAway() != lastTurnedAway || view.hasBlockedSubmitters();
            lastTurnedAway = view.turnedAway();
            if (view.hasRoomToStart() || view.lastFinishedAt() > refusingSince) {
                refusingSince = Ticker.NEVER;
            }
            if (refusing && !view.hasRoomToStart()) {
                refusingSince = Math.min(refusingSince, view.now());
            }
            long waitingSince = Math.min(refusingSince, view.oldestWaitingAt());
            return Math.max(0, view.now() - Math.max(waitingSince, view.lastFinishedAt()));
        }
    }
}
