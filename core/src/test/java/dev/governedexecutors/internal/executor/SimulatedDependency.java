package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.FakeTimer;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** What a simulated pool's tasks call. It runs on the pool's fake clock. */
final class SimulatedDependency {
    private static final double FAST_FAILURE = 0.02;

    /** How a call's run time follows the number of calls in progress. */
    enum Model {
        /** It is settled by how many there are when the call starts. */
        AT_START,
        /** The calls share the dependency, so each speeds up and slows down as others come and go. */
        SHARED
    }

    /**
     * The dependency's state.
     *
     * @param slowdown what every run time is multiplied by
     * @param power past the knee, run time grows with (concurrency / knee) to this power
     * @param failsAbove a call beyond this many fails fast
     * @param failing the share of calls that fail at any concurrency, after their whole run time
     */
    record Health(double slowdown, int knee, double power, int failsAbove, double failing) {
        static final Health WELL = new Health(1, Integer.MAX_VALUE, 1, Integer.MAX_VALUE, 0);

        static Health thrashing(int knee, double power) {
            return new Health(1, knee, power, Integer.MAX_VALUE, 0);
        }

        static Health slow(double slowdown) {
            return failing(0, slowdown);
        }

        static Health failingAbove(int calls) {
            return new Health(1, Integer.MAX_VALUE, 1, calls, 0);
        }

        static Health failing(double share, double slowdown) {
            return new Health(slowdown, Integer.MAX_VALUE, 1, Integer.MAX_VALUE, share);
        }

        double stretch(int concurrency) {
            return slowdown * Math.pow(Math.max(1, (double) concurrency / knee), power);
        }
    }

    private record SharedCall(double endsAtWork, Runnable end) {}

    private final FakeTimer clock;
    private final Model model;
    private final SplittableRandom random;
    private final PriorityQueue<SharedCall> shared =
            new PriorityQueue<>(Comparator.comparingDouble(SharedCall::endsAtWork));
    private Health health = Health.WELL;
    private int calls;

    // The work that a shared call would have had since the beginning, and when that was last brought up to date.
    private double work;
    private long workAt;
    private long plan;

    SimulatedDependency(FakeTimer clock, Model model, long seed) {
        this.clock = clock;
        this.model = model;
        this.random = new SplittableRandom(seed);
    }

    void become(Health next) {
        change(() -> health = next);
    }

    /** Starts a call that takes that long when all is well, and later says whether it succeeded. */
    void call(long nanos, Consumer<Boolean> reply) {
        if (calls >= health.failsAbove()) {
            clock.at(clock.now() + (long) (FAST_FAILURE * (double) nanos), () -> reply.accept(false));
            return;
        }
        boolean succeeds = random.nextDouble() >= health.failing();
        Runnable end = () -> {
            change(() -> calls--);
            reply.accept(succeeds);
        };
        change(() -> {
            calls++;
            if (model == Model.SHARED) {
                shared.add(new SharedCall(work + (double) nanos, end));
            } else {
                clock.at(clock.now() + (long) ((double) nanos * health.stretch(calls)), end);
            }
        });
    }

    private void change(Runnable change) {
        if (model == Model.AT_START) {
            change.run();
            return;
        }
        work += (double) (clock.now() - workAt) / health.stretch(calls);
        workAt = clock.now();
        change.run();
        long current = ++plan;
        if (!shared.isEmpty()) {
            double left = Math.max(0, shared.peek().endsAtWork() - work) * health.stretch(calls);
            clock.at(clock.now() + (long) left, () -> {
                if (plan == current) {
                    shared.remove().end().run();
                }
            });
        }
    }
}
