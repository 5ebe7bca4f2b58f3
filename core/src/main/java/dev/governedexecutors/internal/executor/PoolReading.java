package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.diagnosis.CpuMeter;
import dev.governedexecutors.internal.diagnosis.Sample;
import dev.governedexecutors.internal.executor.HeldSlot.WaitKind;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.internal.settings.EffectiveSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a pool's diagnosis copies from it, under the limiter's locks. */
final class PoolReading {
    /** A stack trace stops its thread, and on some JVMs all of them, so a large pool is only sampled. */
    private static final int MOST_WATCHED = 32;

    private final long now;
    private final int active;
    private final int queued;
    private final PoolSnapshot.@Nullable Failure lastFailure;
    private final List<CpuMeter.Reading> workers = new ArrayList<>();
    private final List<Thread> busy = new ArrayList<>();
    private int running;
    private int timedWaits;
    private boolean anyWaits;
    private long firstStart = Long.MAX_VALUE;
    private long lastStart;

    PoolReading(LimiterView view) {
        now = view.now();
        active = view.active();
        queued = view.queued();
        lastFailure = view.lastFailure();
        view.forEachSlot(slot -> add((HeldSlot) slot));
    }

    private void add(HeldSlot slot) {
        HeldSlot.Wait wait = slot.currentWait();
        anyWaits |= wait != null;
        if (slot.isLongLived()) {
            return;
        }
        if (slot.isBusy()) {
            running++;
            firstStart = Math.min(firstStart, slot.startedAt());
            lastStart = Math.max(lastStart, slot.startedAt());
        }
        // A caller's thread also works outside its calls, so its CPU time says nothing about them.
        if (workers.size() < MOST_WATCHED && slot instanceof ThreadSlot worker && slot.hasThread()) {
            workers.add(new CpuMeter.Reading(slot.thread(), worker.cpu(), slot.busyTime(now)));
        }
        if (busy.size() < MOST_WATCHED && slot.isBusy() && slot.hasThread()) {
            busy.add(slot.thread());
            timedWaits += wait != null && wait.kind() == WaitKind.TIMED ? 1 : 0;
        }
    }

    /** In the same hold of the locks. The use of the CPUs is left out. */
    Sample sample(LimiterView view, long quiet) {
        EffectiveSettings settings = view.settings();
        PoolSnapshot.Tasks tasks = view.tasks();
        boolean evicts = settings.policy() == RejectionPolicy.DISCARD_OLDEST;
        boolean fullByDesign = evicts
                || view.hasBacklogOfFollowUps()
                || settings.policy() == RejectionPolicy.BLOCK
                || settings.policy() == RejectionPolicy.CALLER_RUNS;
        return new Sample(
                now,
                new Sample.Load(active, running, view.takeMostRunning(), queued, view.busyKeys()),
                new Sample.Bounds(
                        view.limit(), settings.maxSize(), settings.capacity(), settings.maxWait(), fullByDesign),
                new Sample.Counts(
                        tasks.submitted(),
                        view.turnedAway() - view.evictedByPolicy(),
                        tasks.rejected(Reason.QUEUE_FULL),
                        tasks.succeeded(),
                        tasks.failed(),
                        tasks.timedOut()),
                quiet,
                view.runTimes(),
                Sample.Cpu.UNKNOWN);
    }

    int active() {
        return active;
    }

    int queued() {
        return queued;
    }

    /** The tasks that are not long-lived. */
    int running() {
        return running;
    }

    long firstStart() {
        return firstStart;
    }

    long lastStart() {
        return lastStart;
    }

    PoolSnapshot.@Nullable Failure lastFailure() {
        return lastFailure;
    }

    List<CpuMeter.Reading> workers() {
        return workers;
    }

    List<Thread> busy() {
        return busy;
    }

    /** How many of the busy threads wait for a set time on one of our futures. */
    int timedWaits() {
        return timedWaits;
    }

    boolean anyWaits() {
        return anyWaits;
    }
}
