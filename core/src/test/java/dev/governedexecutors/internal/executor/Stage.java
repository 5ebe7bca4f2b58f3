package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.concurrent.FakeTimer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Puts a staged workload to the real engine, on a fake clock and machine, and notes its findings. Times are in seconds. */
final class Stage {
    private static final double LOOK_EVERY = 0.25;

    final SplittableRandom random;
    final SimulatedMachine machine;

    private final FakeTimer clock = new FakeTimer();
    private final SimulatedPool simulated;
    private final List<Sighting> sightings = new ArrayList<>();
    private double troubleBegan = Double.NaN;

    record Sighting(double at, Diagnosis.Code code, String message) {}

    /** A task that computes and then waits. */
    record Work(double cpu, DoubleSupplier waits, double failing) {
        static Work waiting(double seconds) {
            return new Work(0.0002, () -> seconds, 0);
        }

        static Work of(double cpu, double waits) {
            return new Work(cpu, () -> waits, 0);
        }

        Work failing(double share) {
            return new Work(cpu, waits, share);
        }
    }

    Stage(PoolBuilder pool, long seed) {
        random = new SplittableRandom(seed);
        machine = new SimulatedMachine(clock);
        simulated = new SimulatedPool(pool, clock, machine);
        look();
    }

    private void look() {
        diagnosis().findings().forEach(found -> sightings.add(new Sighting(now(), found.code(), found.message())));
        clock.at(clock.now() + nanos(LOOK_EVERY), this::look);
    }

    private static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }

    double now() {
        return (double) clock.now() / 1e9;
    }

    Pool pool() {
        return simulated.pool;
    }

    PoolSnapshot snapshot() {
        return pool().snapshot();
    }

    Diagnosis diagnosis() {
        return snapshot().diagnosis();
    }

    List<Sighting> sightings() {
        return sightings;
    }

    double troubleBegan() {
        return troubleBegan;
    }

    /** What has been seen so far is forgotten, if an earlier trouble was staged. */
    Stage trouble() {
        if (!Double.isNaN(troubleBegan)) {
            sightings.clear();
        }
        troubleBegan = now();
        return this;
    }

    /** Work whose call hangs until that many seconds from now. */
    Work hangingFor(double seconds) {
        double end = now() + seconds;
        return new Work(0.0002, () -> Math.max(0.02, end - now()), 0);
    }

    Stage idle(double seconds) {
        clock.advanceTo(clock.now() + nanos(seconds));
        return this;
    }

    Stage burst(int tasks, Work work) {
        return burst(tasks, work, pool());
    }

    Stage burst(int tasks, Work work, PoolView view) {
        for (int i = 0; i < tasks; i++) {
            if (pool().settings().rejectionPolicy() == RejectionPolicy.DISCARD_OLDEST) {
                var unused = simulated.submit(view, job(work));
            } else {
                simulated.offer(view, job(work));
            }
        }
        return this;
    }

    /** Poisson arrivals. */
    Stage load(double perSecond, double seconds, Work work) {
        return load(perSecond, seconds, work, this::pool);
    }

    Stage load(double perSecond, double seconds, Work work, Supplier<PoolView> view) {
        double end = now() + seconds;
        for (double at = now(); (at += random.nextExponential() / perSecond) < end; ) {
            clock.advanceTo(nanos(at));
            burst(1, work, view.get());
        }
        return idle(end - now());
    }

    Stage repeat(int times, Runnable round) {
        for (int i = 0; i < times; i++) {
            round.run();
        }
        return this;
    }

    private SimulatedPool.Job job(Work work) {
        return new SimulatedPool.Job(end -> {
            machine.countBusy(1);
            machine.compute(
                    nanos(work.cpu()),
                    () -> clock.at(clock.now() + nanos(work.waits().getAsDouble()), () -> {
                        machine.countBusy(-1);
                        end.accept(random.nextDouble() >= work.failing());
                    }));
        });
    }
}
