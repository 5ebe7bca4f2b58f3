package dev.governedexecutors.autoconfigure.internal.metrics;

import static io.micrometer.core.instrument.binder.BaseUnits.TASKS;
import static io.micrometer.core.instrument.binder.BaseUnits.THREADS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.Tasks;
import dev.governedexecutors.PoolSnapshot.Timing;
import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.spi.TimingListener;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The meters of one pool's name in one registry. They cost nothing until they are read, and each read takes a fresh
 * snapshot: a cached one would miss the task whose future the reader has just seen complete.
 *
 * <p>Those that Micrometer's ExecutorServiceMetrics has too keep its names, units and descriptions, since Prometheus has
 * one of each for a name.
 */
final class PoolMeters {
    private final MeterRegistrar registrar;
    private final MeterRegistry registry;
    private final DistributionProbe probe;
    private final Tags tags;

    // Meters hold what they read weakly. The registry of pools keeps the pool, and this keeps the totals.
    private final Totals totals;

    /** Those that describe a running pool. */
    private final List<Meter> gauges = new ArrayList<>();

    private final List<Meter> counts = new ArrayList<>();
    private final List<TimingListener> fullTimers = new ArrayList<>();

    PoolMeters(GovernedExecutor pool, MeterRegistrar registrar, DistributionProbe probe, Runnable onReadAfterClose) {
        this.registrar = registrar;
        this.registry = registrar.registry();
        this.probe = probe;
        this.tags = Tags.of("name", pool.name());
        this.totals = new Totals(pool, onReadAfterClose);
    }

    /** For the first pool of this name. */
    void register(GovernedExecutor pool) {
        registerCounts();
        follow(pool);
    }

    /** For a pool that takes the name of one that has closed. */
    void continueWith(GovernedExecutor pool) {
        totals.continueWith(pool);
        follow(pool);
    }

    private void follow(GovernedExecutor pool) {
        fullTimers.forEach(pool::addTimingListener);
        registerGauges(pool);
    }

    /** The pool has closed. Its counts stay until {@link #remove}. */
    void freeze() {
        totals.continueWith(null);
        gauges.forEach(registry::remove);
        gauges.clear();
    }

    void remove() {
        gauges.forEach(registry::remove);
        counts.forEach(registry::remove);
    }

    private void registerCounts() {
        counter(
                "executor.completed",
                TASKS,
                "The approximate total number of tasks that have completed execution",
                tags,
                now -> (double) now.runTime().count());
        timer("executor", "How long tasks ran", PoolSnapshot::runTime, (wait, run) -> run);
        timer(
                "executor.idle",
                "How long tasks waited, from acceptance to start",
                PoolSnapshot::waitTime,
                (wait, run) -> wait);
        for (Reason reason : Reason.rejections()) {
            counter(
                    "executor.rejected",
                    null,
                    "Tasks that were never accepted",
                    tags.and("reason", reason.toString()),
                    now -> (double) now.tasks().rejected(reason));
        }
        for (Reason reason : Reason.drops()) {
            counter(
                    "executor.dropped",
                    null,
                    "Tasks that were accepted but never started",
                    tags.and("reason", reason.toString()),
                    now -> (double) now.tasks().dropped(reason));
        }
        outcome("succeeded", Tasks::succeeded);
        outcome("failed", Tasks::failed);
        outcome("timedOut", Tasks::timedOut);
        outcome("cancelled", Tasks::cancelled);
        outcome("rejected", Tasks::rejected);
        outcome("callerRan", Tasks::callerRan);
        outcome("dropped", Tasks::dropped);
    }

    private void registerGauges(GovernedExecutor pool) {
        gauge(
                pool,
                "executor.active",
                THREADS,
                "The approximate number of threads that are actively executing tasks",
                PoolSnapshot::active);
        gauge(
                pool,
                "executor.queued",
                TASKS,
                "The approximate number of tasks that are queued for execution",
                PoolSnapshot::queued);
        gauge(
                pool,
                "executor.queue.remaining",
                TASKS,
                "The number of additional elements that this queue can ideally accept without blocking",
                PoolSnapshot::queueRemaining);
        gauge(pool, "executor.pool.size", THREADS, "The current number of threads in the pool", PoolSnapshot::poolSize);
        gauge(
                pool,
                "executor.pool.core",
                THREADS,
                "The core number of threads for the pool",
                now -> now.settings().coreSize());
        gauge(
                pool,
                "executor.pool.max",
                THREADS,
                "The maximum allowed number of threads in the pool",
                now -> now.settings().maxSize());
        gauge(pool, "executor.limit", null, "The number of tasks that may run at once now", PoolSnapshot::limit);
        for (Diagnosis.Code code : Diagnosis.Code.values()) {
            add(
                    gauges,
                    tags.and("code", code.toString()),
                    all -> Gauge.builder(
                                    "executor.findings",
                                    pool,
                                    p -> p.snapshot().diagnosis().has(code) ? 1 : 0)
                            .tags(all)
                            .description("1 while the pool has this finding, else 0")
                            .register(registry));
        }
        add(
                gauges,
                tags,
                all -> TimeGauge.builder(
                                "executor.queue.oldest",
                                pool,
                                NANOSECONDS,
                                p -> nanos(p.snapshot().oldestWait()))
                        .tags(all)
                        .description("How long the oldest queued task has waited")
                        .register(registry));
        if (pool.settings().kind() == PoolKind.SCHEDULED) {
            gauge(
                    pool,
                    "executor.schedules",
                    null,
                    "Schedules that hold a place in the queue",
                    PoolSnapshot::scheduled);
        }
        if (pool.settings().kind() == PoolKind.FORK_JOIN) {
            add(
                    gauges,
                    tags,
                    all -> FunctionCounter.builder("executor.steals", pool, p ->
                                    (double) p.snapshot().steals())
                            .tags(all)
                            .description("Estimate of the total number of tasks stolen from one thread's work queue by"
                                    + " another. The reported value underestimates the actual total number of steals when"
                                    + " the pool is not quiescent")
                            .register(registry));
        }
    }

    private void add(List<Meter> meters, Tags own, Function<Tags, Meter> registration) {
        registrar.register(own, (all, attempt) -> registration.apply(all)).ifPresent(meters::add);
    }

    private void outcome(String outcome, ToLongFunction<Tasks> count) {
        counter("executor.tasks", null, "Submissions, by how they ended", tags.and("outcome", outcome), now ->
                (double) count.applyAsLong(now.tasks()));
    }

    private void counter(
            String name, @Nullable String unit, String description, Tags own, ToDoubleFunction<PoolSnapshot> count) {
        ToDoubleFunction<Totals> total = totals.of(count);
        add(
                counts,
                own,
                all -> FunctionCounter.builder(name, totals, total)
                        .tags(all)
                        .description(description)
                        .baseUnit(unit)
                        .register(registry));
    }

    private void gauge(
            GovernedExecutor pool,
            String name,
            @Nullable String unit,
            String description,
            ToDoubleFunction<PoolSnapshot> value) {
        add(
                gauges,
                tags,
                all -> Gauge.builder(name, pool, p -> value.applyAsDouble(p.snapshot()))
                        .tags(all)
                        .description(description)
                        .baseUnit(unit)
                        .register(registry));
    }

    private void timer(
            String name, String description, Function<PoolSnapshot, Timing> timing, LongBinaryOperator ofWaitAndRun) {
        ToDoubleFunction<Totals> count =
                totals.of(now -> (double) timing.apply(now).count());
        ToDoubleFunction<Totals> time = totals.of(now -> nanos(timing.apply(now).total()));
        Meter meter = registrar
                .register(tags, (all, attempt) -> {
                    Timer full = probe.registerIfWanted(
                            Timer.builder(name).tags(all).description(description), registry, attempt::made);
                    return full != null
                            ? full
                            : FunctionTimer.builder(
                                            name, totals, read -> (long) count.applyAsDouble(read), time, NANOSECONDS)
                                    .tags(all)
                                    .description(description)
                                    .register(registry);
                })
                .orElse(null);
        if (meter != null) {
            counts.add(meter);
        }
        if (meter instanceof Timer full) {
            fullTimers.add((wait, run) -> full.record(ofWaitAndRun.applyAsLong(wait, run), NANOSECONDS));
        }
    }

    /** A large pool's total passes the 292 years at which {@link Duration#toNanos()} throws. */
    @SuppressWarnings("JavaDurationGetSecondsToToSeconds")
    private static double nanos(Duration time) {
        return time.getSeconds() * 1e9 + time.getNano();
    }
}
