package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Seeded Poisson arrivals at a dependency whose latency grows past a knee. Times are in mean task times.
 *
 * @param load arrivals, as a multiple of the most that can be served
 * @param power past the knee, latency grows with (concurrency / knee) to this power
 * @param stuck how many of the first tasks never end
 * @param burst the length of each burst and of each pause between them; 0 for a steady stream
 */
record Scenario(
        long seed,
        int threads,
        int capacity,
        long meanNanos,
        double maxWait,
        double load,
        int knee,
        double power,
        Times times,
        int stuck,
        double burst) {

    enum Times {
        FIXED,
        LOG_NORMAL,
        TWO_PEAKED;

        /** With a mean of 1. */
        double draw(SplittableRandom random) {
            return switch (this) {
                case FIXED -> 1;
                case LOG_NORMAL -> Math.exp(0.8 * random.nextGaussian() - 0.32);
                case TWO_PEAKED -> random.nextInt(10) == 0 ? 7 : 1 / 3.0;
            };
        }
    }

    /** Of the tasks offered in the measured time. Latencies are those of the tasks served. */
    record Tally(long offered, long refused, long inTime, long p99Nanos) {}

    static Scenario random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int threads = (int) Math.round(Math.exp(random.nextDouble(Math.log(200))));
        boolean thrashes = random.nextBoolean();
        return new Scenario(
                seed,
                threads,
                Math.max(50, threads * random.nextInt(5, 40)),
                (long) (1e6 * Math.exp(random.nextDouble(Math.log(2), Math.log(200)))),
                random.nextDouble(10, 50),
                random.nextDouble(1.2, 5),
                thrashes ? Math.max(1, (int) (threads * random.nextDouble(0.1, 0.9))) : threads,
                random.nextDouble(1.3, 3),
                Times.values()[random.nextInt(3)],
                random.nextInt(5) == 0 ? (int) (threads * random.nextDouble(0.2, 0.8)) : 0,
                random.nextInt(4) == 0 ? random.nextDouble(20, 300) : 0);
    }

    int bestSlots() {
        return Math.min(knee, threads - stuck);
    }

    PoolBuilder governed() {
        return GovernedExecutor.builder("simulated")
                .maxSize(threads)
                .queueCapacity(capacity)
                .maxWait(Duration.ofNanos(nanos(maxWait)))
                .adaptive(true);
    }

    /** In-time results of a pool that is told the mean and the knee, with the better of a full and a half queue. */
    long bestPossible(double warmUp, double measured) {
        long best = 0;
        for (double share : new double[] {1, 0.5}) {
            PoolBuilder told = GovernedExecutor.builder("told")
                    .maxSize(bestSlots() + stuck)
                    .queueCapacity(Math.min(capacity, (int) (share * maxWait * bestSlots())));
            best = Math.max(best, run(told, warmUp, measured).inTime());
        }
        return best;
    }

    /** A result is in time within twice {@code max-wait}; the pool is not told so. */
    Tally run(PoolBuilder builder, double warmUp, double measured) {
        SimulatedPool simulated = new SimulatedPool(builder);
        SplittableRandom random = new SplittableRandom(seed);
        LongStream.Builder latencies = LongStream.builder();
        simulated.burst(stuck, new SimulatedPool.Job(concurrency -> SimulatedPool.STUCK, () -> {}));
        long offered = 0;
        long refused = 0;
        for (double at = 0; at < warmUp + measured; at += random.nextExponential() / (load * bestSlots())) {
            if (burst > 0 && (long) (at / burst) % 2 == 1) {
                continue;
            }
            long arrival = nanos(at);
            double size = times.draw(random);
            boolean counts = at >= warmUp;
            simulated.clock.advanceTo(arrival);
            boolean accepted = simulated.offer(new SimulatedPool.Job(
                    concurrency -> nanos(size * Math.pow(Math.max(1, (double) concurrency / knee), power)), () -> {
                        if (counts) {
                            latencies.add(simulated.clock.now() - arrival);
                        }
                    }));
            offered += counts ? 1 : 0;
            refused += counts && !accepted ? 1 : 0;
        }
        simulated.clock.advanceTo(nanos(warmUp + measured + 2 * maxWait));
        long[] sorted = latencies.build().sorted().toArray();
        long inTime = LongStream.of(sorted)
                .filter(latency -> latency <= nanos(2 * maxWait))
                .count();
        return new Tally(offered, refused, inTime, sorted.length == 0 ? 0 : sorted[sorted.length * 99 / 100]);
    }

    /** In-time results as a share of the best possible. */
    double score(double warmUp, double measured) {
        return (double) run(governed(), warmUp, measured).inTime() / (double) bestPossible(warmUp, measured);
    }

    private long nanos(double taskTimes) {
        return (long) (taskTimes * (double) meanNanos);
    }
}
