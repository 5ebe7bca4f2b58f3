package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import dev.governedexecutors.internal.executor.Simulation.Clients;
import dev.governedexecutors.internal.executor.Simulation.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A seeded load of one kind, and the pool for it, whose {@code max-wait} is the clients' patience less one run time. */
record ChangingLoad(Kind kind, int threads, int capacity, TaskTimes times, Simulation simulation) {

    enum Kind {
        // In these three the load is half of the healthy capacity, and the last phase is the recovery.
        THRASHES_AND_RECOVERS,
        SLOWS_AND_RECOVERS,
        FAILS_FAST_AND_RECOVERS,

        /** The first request is a hundred times slower than the rest, which come in bursts that fit. */
        COLD_START,
        MOVING_KNEE,
        SHIFTING_MIX,
        WAVES,
        /** An outage near full load, with clients that try once more. */
        RETRIES,
        /** An overload in which a share of the tasks fail, whatever the limit. */
        BAD_INPUT,
        /** A knee that moves, behind a cache that answers half to nine tenths of the tasks. */
        CACHE_HITS;

        boolean recovers() {
            return name().endsWith("RECOVERS");
        }
    }

    static ChangingLoad random(Kind kind, long seed) {
        SplittableRandom random = new SplittableRandom(seed * 31 + kind.name().hashCode());
        int threads = (int) Math.round(logUniform(random, kind.recovers() ? 16 : 4, 100));
        int capacity = Math.max(20, (int) (threads * logUniform(random, 2, 30)));
        TaskTimes times = List.of(TaskTimes.values()).get(random.nextInt(3));
        double patience = logUniform(random, 10, 50);
        Clients clients = kind == Kind.RETRIES
                ? Clients.SUBMIT_AND_RETRY
                : random.nextInt(3) == 0 ? Clients.CALL : Clients.SUBMIT;
        Model model = List.of(Model.values()).get(random.nextInt(2));
        long meanNanos = (long) logUniform(random, 2e6, 5e8);
        List<Phase> phases = new Phases(random, threads, times, patience).of(kind);
        return new ChangingLoad(
                kind, threads, capacity, times, new Simulation(seed, meanNanos, phases, model, clients, patience, 0));
    }

    private static double logUniform(SplittableRandom random, double least, double most) {
        return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
    }

    Simulation.Result governed() {
        return simulation.run(simulation.governed(threads, capacity, simulation.patience() - 1));
    }

    Simulation.Result plain() {
        return simulation.run(Simulation.plain(threads, capacity));
    }

    /** How many run times into the last phase the last refusal came. */
    double refusedUntil(Simulation.Result result) {
        List<Phase> phases = simulation.phases();
        double recovery = simulation.length() - phases.get(phases.size() - 1).length();
        double[] refused = result.refused();
        return refused.length == 0 ? 0 : Math.max(0, refused[refused.length - 1] - recovery);
    }

    @Override
    public String toString() {
        return String.format(
                "%s, seed %d: %d threads, queue %d, %s, %s, %s, patience %.0f",
                kind,
                simulation.seed(),
                threads,
                capacity,
                times,
                simulation.model(),
                simulation.clients(),
                simulation.patience());
    }

    private record Phases(SplittableRandom random, int threads, TaskTimes times, double patience) {
        List<Phase> of(Kind kind) {
            return switch (kind) {
                case THRASHES_AND_RECOVERS -> incident(0.5, thrashing(0.4), random.nextDouble(100, 600));
                case SLOWS_AND_RECOVERS ->
                    incident(0.5, Health.slow(random.nextDouble(3, 15)), random.nextDouble(100, 600));
                case FAILS_FAST_AND_RECOVERS ->
                    incident(0.5, Health.failingAbove(share(0.4)), random.nextDouble(100, 600));
                case COLD_START -> coldStart();
                case MOVING_KNEE -> movingKnee();
                case SHIFTING_MIX -> shiftingMix();
                case CACHE_HITS -> {
                    double hits = random.nextDouble(0.5, 0.9);
                    yield movingKnee().stream()
                            .map(phase -> phase.withHits(hits))
                            .toList();
                }
                case WAVES -> waves();
                case RETRIES ->
                    incident(0.9, Health.failing(1, logUniform(random, 0.1, 30)), random.nextDouble(30, 200));
                case BAD_INPUT ->
                    List.of(phase(600, random.nextDouble(0.8, 2), Health.failing(random.nextDouble(0.05, 0.6), 1)));
            };
        }

        private Phase phase(double length, double load, Health health) {
            return new Phase(length, load * threads, health, times);
        }

        private int share(double most) {
            return Math.max(1, (int) Math.round(threads * random.nextDouble(0.125, most)));
        }

        private Health thrashing(double mostShare) {
            return Health.thrashing(share(mostShare), random.nextDouble(1.3, 2.2));
        }

        private List<Phase> incident(double load, Health sick, double length) {
            return List.of(phase(100, load, Health.WELL), phase(length, load, sick), phase(500, load, Health.WELL));
        }

        private List<Phase> coldStart() {
            List<Phase> phases = new ArrayList<>();
            phases.add(new Phase(0.01, 200, Health.slow(100), TaskTimes.FIXED));
            phases.add(phase(random.nextDouble(100, 120), 0, Health.WELL));
            for (int i = 0; i < 8; i++) {
                phases.add(phase(0.1, 10 * patience / 4, Health.WELL));
                phases.add(phase(patience, 0, Health.WELL));
            }
            return phases;
        }

        private List<Phase> movingKnee() {
            List<Phase> phases = new ArrayList<>();
            double load = random.nextDouble(0.6, 1.5);
            for (int i = 0; i < 4; i++) {
                phases.add(phase(random.nextDouble(100, 400), load, i % 2 == 0 ? Health.WELL : thrashing(1)));
            }
            phases.add(phase(300, load, Health.WELL));
            return phases;
        }

        private List<Phase> shiftingMix() {
            List<Phase> phases = new ArrayList<>();
            double load = random.nextDouble(0.6, 1.5);
            for (int i = 0; i < 8; i++) {
                TaskTimes mix = List.of(TaskTimes.values()).get(random.nextInt(3));
                phases.add(new Phase(
                        random.nextDouble(30, 200), load * threads, Health.WELL, mix, logUniform(random, 0.33, 3)));
            }
            return phases;
        }

        private List<Phase> waves() {
            List<Phase> phases = new ArrayList<>();
            double crest = random.nextDouble(1.2, 3);
            double trough = random.nextDouble(0, 0.7);
            double length = logUniform(random, 5, 300);
            for (int i = 0; i < Math.max(4, 400 / length); i++) {
                phases.add(phase(length, crest, Health.WELL));
                phases.add(phase(length, trough, Health.WELL));
            }
            return phases;
        }
    }
}
