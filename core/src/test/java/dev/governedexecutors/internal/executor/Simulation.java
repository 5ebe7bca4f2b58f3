package dev.governedexecutors.internal.executor;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.internal.executor.SimulatedDependency.Health;
import dev.governedexecutors.internal.executor.SimulatedDependency.Model;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Seeded Poisson arrivals at a pool and its dependency, through phases. Times are in mean healthy run times.
 *
 * @param patience a result counts if it is a success, and comes within this time. The pool is not told so
 * @param stuck how many tasks have started before the first phase, and never end
 */
record Simulation(
        long seed, long meanNanos, List<Phase> phases, Model model, Clients clients, double patience, int stuck) {

    /**
     * A stretch of steady conditions.
     *
     * @param rate arrivals in one mean run time
     * @param size what the tasks' times are multiplied by
     * @param hits the share of cache hits among all tasks. They come on top of the rate, and do not use the dependency
     */
    record Phase(double length, double rate, Health health, TaskTimes times, double size, double hits) {
        Phase(double length, double rate, Health health, TaskTimes times, double size) {
            this(length, rate, health, times, size, 0);
        }

        Phase(double length, double rate, Health health, TaskTimes times) {
            this(length, rate, health, times, 1);
        }

        Phase withHits(double share) {
            return new Phase(length, rate, health, times, size, share);
        }
    }

    enum Clients {
        SUBMIT,
        /** Each client that has had no success by the end of its patience submits once more. */
        SUBMIT_AND_RETRY,
        CALL
    }

    /** Times of arrival, the latencies of successes by time of arrival, and the limit at each whole run time. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Result(double[] offered, double[] refused, double[] inTime, double[] latencies, int[] limits) {
        static long between(double[] times, double from, double to) {
            return DoubleStream.of(times).filter(at -> at >= from && at < to).count();
        }
    }

    double length() {
        return phases.stream().mapToDouble(Phase::length).sum();
    }

    long nanos(double runTimes) {
        return (long) (runTimes * (double) meanNanos);
    }

    static PoolBuilder plain(int threads, int capacity) {
        return GovernedExecutor.builder("simulated").maxSize(threads).queueCapacity(capacity);
    }

    PoolBuilder governed(int threads, int capacity, double maxWait) {
        return plain(threads, capacity)
                .maxWait(Duration.ofNanos(nanos(maxWait)))
                .adaptive(true);
    }

    Result run(PoolBuilder builder) {
        return runToldAtFirstRefusal(builder, null);
    }

    /** Makes that change to the pool when it first refuses work, which is the first sign of an overload. */
    Result runToldAtFirstRefusal(PoolBuilder builder, Consumer<SettingsBuilder<?>> change) {
        return new Run(builder, change).toEnd();
    }

    private final class Run {
        private final SimulatedPool pool;
        private final SimulatedDependency dependency;
        private final DoubleStream.Builder offered = DoubleStream.builder();
        private final DoubleStream.Builder refused = DoubleStream.builder();
        private final DoubleStream.Builder inTime = DoubleStream.builder();
        private final DoubleStream.Builder latencies = DoubleStream.builder();
        private final IntStream.Builder limits = IntStream.builder();
        private final boolean makesCalls;

        private Consumer<SettingsBuilder<?>> change;

        Run(PoolBuilder builder, Consumer<SettingsBuilder<?>> change) {
            this.change = change;
            pool = new SimulatedPool(builder);
            dependency = new SimulatedDependency(pool.clock, model, seed);
            // A plain bounded pool has only tasks: a call would give up after a second.
            makesCalls = clients == Clients.CALL && builder.settings().adaptive();
        }

        Result toEnd() {
            SplittableRandom random = new SplittableRandom(seed);
            pool.burst(stuck, SimulatedPool.Job.STUCK);
            double start = 0;
            int sampled = 0;
            for (Phase phase : phases) {
                dependency.become(phase.health());
                double end = start + phase.length();
                double rate = phase.rate() / (1 - phase.hits());
                for (double at = start; (at += random.nextExponential() / rate) < end; ) {
                    pool.clock.advanceTo(nanos(at));
                    offered.add(at);
                    Consumer<Consumer<Boolean>> call = phase.hits() > 0 && random.nextDouble() < phase.hits()
                            ? this::hitCache
                            : callOf(nanos(phase.size() * phase.times().draw(random)));
                    send(at, call, clients == Clients.SUBMIT_AND_RETRY);
                    for (; sampled < at; sampled++) {
                        limits.add(pool.limit());
                    }
                }
                pool.clock.advanceTo(nanos(end));
                start = end;
            }
            pool.clock.advanceTo(nanos(start + 2 * patience));
            return new Result(
                    offered.build().toArray(),
                    refused.build().toArray(),
                    inTime.build().toArray(),
                    latencies.build().toArray(),
                    limits.build().toArray());
        }

        private void hitCache(Consumer<Boolean> reply) {
            pool.clock.at(pool.clock.now() + nanos(0.001), () -> reply.accept(true));
        }

        private Consumer<Consumer<Boolean>> callOf(long size) {
            return reply -> dependency.call(size, reply);
        }

        private void send(double at, Consumer<Consumer<Boolean>> call, boolean mayRetry) {
            boolean[] served = {false};
            Consumer<Consumer<Boolean>> work = end -> call.accept(succeeded -> {
                double latency = (double) pool.clock.now() / (double) meanNanos - at;
                served[0] = succeeded && latency <= patience;
                if (served[0]) {
                    inTime.add(at);
                    latencies.add(latency);
                }
                end.accept(succeeded);
            });
            if (makesCalls) {
                pool.call(work, () -> refused.add(at));
            } else if (!pool.offer(new SimulatedPool.Job(work))) {
                refused.add(at);
                if (change != null) {
                    pool.pool.reconfigure(change);
                    change = null;
                }
            }
            if (mayRetry) {
                pool.clock.at(nanos(at + patience), () -> {
                    if (!served[0]) {
                        send(at + patience, call, false);
                    }
                });
            }
        }
    }
}
