package dev.governedexecutors.internal.executor;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.diagnosis.BacklogRule;
import dev.governedexecutors.internal.diagnosis.Diagnostician;
import dev.governedexecutors.internal.diagnosis.Sample;
import dev.governedexecutors.internal.diagnosis.Stacks;
import dev.governedexecutors.internal.diagnosis.ThreadMeter;
import dev.governedexecutors.internal.diagnosis.Verdict;
import dev.governedexecutors.internal.limiter.LimiterView;
import dev.governedexecutors.spi.PoolHost;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a pool's samples for its diagnosis, on the pool's monitor thread. The counts are copied under the limiter's locks.
 * CPU times, stack traces, judgement and logging come after them.
 */
final class Sampler {
    /** Tasks pile up if this many run, and they have gone on starting for that long. */
    private static final int PILE = 4;

    private static final long PILING = TimeUnit.SECONDS.toNanos(2);

    private final PoolContext pool;
    private final ThreadSource threads;
    private final PoolHost host;
    private final BoundedExecutor monitor;
    private final long createdAt;
    private final AtomicBoolean sampling = new AtomicBoolean();
    private final AtomicBoolean describing = new AtomicBoolean();

    /** Made at the first sample, and not while the application starts. Only the monitor thread touches it. */
    private @Nullable Analysis analysis;

    Sampler(PoolContext pool, ThreadSource threads, PoolHost host, long now) {
        this.pool = pool;
        this.threads = threads;
        this.host = host;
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
            PoolReading reading = pool.limiter().inspect(PoolReading::new);
            pool.findings().saturated(reading.active(), reading.queued(), stacksOf(reading.busy(), 0));
        });
    }

    /** On any thread. */
    List<Diagnosis.Spot> spots() {
        return stacksOf(pool.limiter().inspect(PoolReading::new).busy(), 0).spots();
    }

    private Stacks stacksOf(List<Thread> busy, int timedWaits) {
        return new Stacks(
                busy.stream().map(threads.newMeter()::stackOf).toList(), timedWaits, host.applicationPackages());
    }

    /** One sample, and its stacks, which are read at most once. */
    private final class Look {
        private final PoolReading reading;
        private final Sample sample;
        private @Nullable Stacks stacks;

        Look(PoolReading reading, Sample sample) {
            this.reading = reading;
            this.sample = sample;
        }

        Stacks stacks() {
            if (stacks == null) {
                stacks = stacksOf(reading.busy(), reading.timedWaits());
            }
            return stacks;
        }
    }

    /** What lasts from one sample to the next. */
    private final class Analysis {
        private final ThreadMeter meter = threads.newMeter();
        private final Diagnostician diagnostician =
                new Diagnostician(Sample.idle(createdAt, meter.read(List.of(), List.of())));
        private final DeadlockDetector deadlocks =
                new DeadlockDetector(pool, waiters -> stacksOf(waiters, 0).describe("waiters"));
        private final BacklogRule callbacks =
                BacklogRule.forCallbacks(pool.limiter().background().callbacks());
        private final BacklogRule interrupts =
                BacklogRule.forInterrupts(pool.limiter().background().interrupts());
        private long lastTurnedAway;
        private long refusingSince = Ticker.NEVER;

        void sample() {
            Look look = pool.limiter().inspect(view -> {
                PoolReading reading = new PoolReading(view);
                return new Look(reading, reading.sample(view, quiet(view, reading)));
            });
            PoolReading reading = look.reading;
            long now = look.sample.at();
            deadlocks.look(reading.anyWaits());
            Diagnostician.Conclusion conclusion = diagnostician.add(
                    look.sample.with(meter.read(reading.workers(), reading.busy())),
                    look::stacks,
                    reading.lastFailure());
            int bound = pool.limiter().settings().callbackThreads();
            Stream.of(callbacks.judge(bound, now), interrupts.judge(bound, now))
                    .filter(Objects::nonNull)
                    .forEach(late -> conclusion
                            .findings()
                            .merge(
                                    Code.STALLED,
                                    Verdict.of(late),
                                    (stall, more) -> Verdict.of(stall.message() + " " + late)));
            pool.findings().update(conclusion, now);
        }

        /** How long work has waited, been refused for want of a slot, or piled up in free slots, with nothing finishing. */
        private long quiet(LimiterView view, PoolReading reading) {
            boolean refusing = view.turnedAway() != lastTurnedAway || view.hasBlockedSubmitters();
            lastTurnedAway = view.turnedAway();
            if (view.hasRoomToStart() || view.lastFinishedAt() > refusingSince) {
                refusingSince = Ticker.NEVER;
            }
            if (refusing && !view.hasRoomToStart()) {
                refusingSince = Math.min(refusingSince, view.now());
            }
            boolean piling = reading.running() >= PILE
                    && view.runTimes().count() > 0
                    && reading.lastStart() - Math.max(reading.firstStart(), view.lastFinishedAt()) > PILING;
            long waitingSince = piling ? reading.firstStart() : Math.min(refusingSince, view.oldestWaitingAt());
            return Math.max(0, view.now() - Math.max(waitingSince, view.lastFinishedAt()));
        }
    }
}
