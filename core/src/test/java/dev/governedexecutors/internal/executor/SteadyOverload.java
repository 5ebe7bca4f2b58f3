package dev.governedexecutors.internal.executor;

import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import dev.governedexecutors.internal.executor.Simulation.Clients;
import dev.governedexecutors.internal.executor.Simulation.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * An overload that does not end, at a dependency whose latency grows past a knee. Times are in mean run times, and a result
 * is in time within twice {@code max-wait}.
 *
 * @param load arrivals, as a multiple of the most that can be served
 * @param stuck how many of the first tasks never end
 * @param burst the length of each burst and of each pause between them; 0 for a steady stream
 */
record SteadyOverload(
        long seed,
        int threads,
        int capacity,
        long meanNanos,
        double maxWait,
        double load,
        int knee,
        double power,
        TaskTimes times,
        int stuck,
        double burst) {

    static SteadyOverload random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int threads = (int) Math.round(Math.exp(random.nextDouble(Math.log(200))));
        boolean thrashes = random.nextBoolean();
        return new SteadyOverload(
                seed,
                threads,
                Math.max(50, threads * random.nextInt(5, 40)),
                (long) (1e6 * Math.exp(random.nextDouble(Math.log(2), Math.log(200)))),
                random.nextDouble(10, 50),
                random.nextDouble(1.2, 5),
                thrashes ? Math.max(1, (int) (threads * random.nextDouble(0.1, 0.9))) : threads,
                random.nextDouble(1.3, 3),
                List.of(TaskTimes.values()).get(random.nextInt(3)),
                random.nextInt(5) == 0 ? (int) (threads * random.nextDouble(0.2, 0.8)) : 0,
                random.nextInt(4) == 0 ? random.nextDouble(20, 300) : 0);
    }

    private int bestSlots() {
        return Math.min(knee, threads - stuck);
    }

    Simulation lasting(double length, Model model) {
        List<Phase> phases = new ArrayList<>();
        double each = burst == 0 ? length : burst;
        for (int i = 0; i * each < length; i++) {
            double rate = i % 2 == 0 ? load * bestSlots() : 0;
            phases.add(new Phase(Math.min(each, length - i * each), rate, Health.thrashing(knee, power), times));
        }
        return new Simulation(seed, meanNanos, phases, model, Clients.SUBMIT, 2 * maxWait, stuck);
    }

    Simulation.Result governed(double length, Model model) {
        Simulation simulation = lasting(length, model);
        return simulation.run(simulation.governed(threads, capacity, maxWait));
    }

    /** As long as the warm-up: enough for some thousands of tasks, and for several bursts. */
    double measured() {
        return Math.max(4_000.0 / bestSlots(), Math.max(500, 4 * burst));
    }

    long inTime(Simulation.Result result) {
        return Simulation.Result.between(result.inTime(), measured(), 2 * measured());
    }

    /** In-time results of a pool that is told the mean and the knee, with the better of a full and a half queue. */
    long bestPossible(Model model) {
        long best = 0;
        for (double share : new double[] {1, 0.5}) {
            PoolBuilder told =
                    Simulation.plain(bestSlots() + stuck, Math.min(capacity, (int) (share * maxWait * bestSlots())));
            best = Math.max(best, inTime(lasting(2 * measured(), model).run(told)));
        }
        return best;
    }

    /** The score of a pool that starts at its full size, as an adaptive one does, and is told the knee at its first refusal. */
    double scoreIfToldLate(Model model) {
        Simulation simulation = lasting(2 * measured(), model);
        Simulation.Result told = simulation.runToldAtFirstRefusal(
                simulation.governed(threads, capacity, maxWait).adaptive(false),
                settings -> settings.maxSize(bestSlots() + stuck).coreSize(0));
        return (double) inTime(told) / (double) bestPossible(model);
    }

    /** In-time results as a share of the best possible. */
    double score(Model model) {
        return (double) inTime(governed(2 * measured(), model)) / (double) bestPossible(model);
    }
}
