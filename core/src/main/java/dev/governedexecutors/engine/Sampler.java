package dev.governedexecutors.engine;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.engine.diagnosis.Examination;
import dev.governedexecutors.engine.diagnosis.Sample;
import dev.governedexecutors.engine.diagnosis.Stacks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's look at itself, once a second while anything happens. The counts are copied under the floor's lock. The rest
 * (CPU times, stack traces, judgement, logging) is done by a courier, one look at a time.
 */
final class Sampler {
    static final long PERIOD = TimeUnit.SECONDS.toNanos(1);

    private static final long BETWEEN_SATURATIONS = TimeUnit.SECONDS.toNanos(10);

    /** A stack trace stops its thread, and on some JVMs all of them, so a large crew is only sampled. */
    private static final int MOST_WATCHED = 32;

    private final Floor floor;
    private final Findings findings;
    private final WaitGraph.Watch deadlocks;

    // Guarded by the floor's lock.
    private long lastAt;
    private long lastActivity;
    private long lastTurnedAway;
    private long refusingSince = Timekeeper.NEVER;
    private long nextSaturationAt;
    private boolean filledUp;

    private volatile boolean looking;

    // The courier's.
    private @Nullable Examination examination;
    private final CpuMeter cpu = new CpuMeter();
    private final long createdAt;

    Sampler(Floor floor) {
        this.floor = floor;
        this.findings = new Findings(floor.settings.name());
        this.deadlocks = new WaitGraph.Watch(floor);
        this.createdAt = floor.clock.now();
        this.lastAt = createdAt;
    }

    Diagnosis diagnosis() {
        return findings.diagnosis();
    }

    Findings findings() {
        return findings;
    }

    /** A task found no room. The workers are looked at right away, but not by the submitter. */
    void filledUp(long now) {
        if (now >= nextSaturationAt) {
            nextSaturationAt = now + BETWEEN_SATURATIONS;
            filledUp = true;
            floor.patrol.comeBy(now);
        }
    }

    /** From the patrol. Returns when it wants to be called again, although the pool may be idle. */
    long visit(long now) {
        if (filledUp) {
            filledUp = false;
            int active = floor.active();
            int queued = floor.backlog.size();
            Supplier<Stacks> stacks = stacks();
            aside(() -> findings.saturated(new Diagnosis.Saturation(
                    Instant.now(), active, queued, stacks.get().spots())));
        }
        long activity = floor.inbox.taken() + floor.ledger.submittedDirectly + floor.ledger.finished();
        if (activity == lastActivity && floor.held() == 0 && !looking && !findings.hasAny()) {
            return Timekeeper.NEVER;
        }
        if (now - lastAt >= PERIOD && !looking) {
            lastAt = now;
            lastActivity = activity;
            looking = true;
            aside(look(now));
        }
        return Math.max(lastAt + PERIOD, now + Patrol.PERIOD);
    }

    /** Not a notice: a pool is idle whether or not it has finished looking at itself. */
    private void aside(Runnable work) {
        floor.chores.run(() -> floor.clock.handOff(() -> Guard.run(work)));
    }

    private Runnable look(long now) {
        Ledger ledger = floor.ledger;
        RejectionPolicy policy = floor.tuning.policy();
        int active = floor.active();
        int limit = floor.limit();
        int queued = floor.backlog.size();
        int capacity = floor.tuning.capacity();
        long submitted = floor.inbox.taken() + ledger.submittedDirectly;
        long turnedAway = ledger.turnedAway;
        long quiet = quiet(now);
        Sample.RunTimes runs = ledger.runTimes();
        List<CpuMeter.Reading> watched = new ArrayList<>();
        boolean anyAwaits = false;
        for (Worker worker : floor.crew.workers()) {
            anyAwaits |= worker.awaiting != null;
            if (watched.size() < MOST_WATCHED && worker.post != Worker.Post.NEW && !worker.runsLongLived()) {
                watched.add(new CpuMeter.Reading(worker, worker.busyTime(now)));
            }
        }
        boolean mayDeadlock = anyAwaits;
        Supplier<Stacks> stacks = stacks();
        return () -> {
            try {
                deadlocks.look(mayDeadlock);
                cpu.read(watched);
                conclude(
                        new Sample(
                                now,
                                active,
                                limit,
                                queued,
                                capacity,
                                submitted,
                                turnedAway,
                                policy == RejectionPolicy.BLOCK || policy == RejectionPolicy.CALLER_RUNS,
                                quiet,
                                runs,
                                cpu.busyTime(),
                                cpu.cpuTime(),
                                CpuMeter.processTime(),
                                Runtime.getRuntime().availableProcessors()),
                        stacks);
            } finally {
                looking = false;
            }
        };
    }

    private void conclude(Sample sample, Supplier<Stacks> stacks) {
        if (examination == null) {
            examination = new Examination(new Sample(
                    createdAt,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    false,
                    0,
                    new Sample.RunTimes(0, 0, 0, 0),
                    0,
                    0,
                    sample.processCpu(),
                    1));
        }
        Map<Code, String> found = examination.add(sample, stacks);
        findings.update(found, examination.advice(), sample.at());
    }

    /** How long work has waited, or been refused for want of a slot, with nothing finishing. */
    private long quiet(long now) {
        boolean refusing = floor.ledger.turnedAway != lastTurnedAway || !floor.waitingRoom.isEmpty();
        lastTurnedAway = floor.ledger.turnedAway;
        if (floor.hasFreeSlot() || floor.ledger.lastEndAt > refusingSince) {
            refusingSince = Timekeeper.NEVER;
        }
        if (refusing && !floor.hasFreeSlot()) {
            refusingSince = Math.min(refusingSince, now);
        }
        Task oldest = floor.backlog.oldest();
        long waitingSince = Math.min(refusingSince, oldest == null ? Timekeeper.NEVER : oldest.acceptedAt);
        return Math.max(0, now - Math.max(waitingSince, floor.ledger.lastEndAt));
    }

    /** Picks the workers now, under the lock; their stacks are taken later, and only if needed. */
    private Supplier<Stacks> stacks() {
        List<Worker> busy = floor.crew.workers().stream()
                .filter(worker -> worker.task != null && !worker.runsLongLived())
                .limit(MOST_WATCHED)
                .toList();
        return () -> new Stacks(
                busy.stream().map(worker -> Stacks.traceOf(worker.thread())).toList(),
                (int) busy.stream().filter(worker -> worker.pausing).count());
    }
}
