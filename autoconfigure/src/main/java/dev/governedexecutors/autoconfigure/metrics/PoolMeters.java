package dev.governedexecutors.autoconfigure.metrics;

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
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.noop.NoopTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pool's meters in one registry. They cost nothing until they are read, and each read takes a fresh snapshot: a
 * cached one would miss the task whose future the reader has just seen complete.
 */
final class PoolMeters {
    private static final Logger log = LoggerFactory.getLogger(PoolMeters.class);

    // Meters hold the pool weakly; this keeps it reachable for as long as they are registered.
    private final GovernedExecutor pool;
    private final MeterRegistry registry;
    private final DistributionProbe probe;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    /** See {@link NewMeters}. Any other meter is another executor's, and not ours to feed or to remove. */
    private final Set<Meter> made;

    PoolMeters(GovernedExecutor pool, MeterRegistry registry, DistributionProbe probe, Set<Meter> made) {
        this.made = made;
        this.pool = pool;
        this.registry = registry;
        this.probe = probe;
        this.tags = Tags.of("name", pool.name());
        try {
            registerMicrometersOwn();
            registerOurs();
        } catch (IllegalArgumentException clash) {
            log.warn(
                    "Pool '{}' lacks metrics, probably because another executor reports under that name. {}",
                    pool.name(),
                    clash.getMessage());
        }
    }

    void remove() {
        meters.stream().filter(made::contains).forEach(registry::remove);
    }

    /** Names, units and descriptions are ExecutorServiceMetrics', since Prometheus has one of each for a name. */
    private void registerMicrometersOwn() {
        timer("executor", PoolSnapshot::runTime, (wait, run) -> run);
        timer("executor.idle", PoolSnapshot::waitTime, (wait, run) -> wait);
        meters.add(FunctionCounter.builder(
                        "executor.completed", pool, p -> p.snapshot().runTime().count())
                .tags(tags)
                .description("The approximate total number of tasks that have completed execution")
                .baseUnit(TASKS)
                .register(registry));
        gauge(
                "executor.active",
                THREADS,
                "The approximate number of threads that are actively executing tasks",
                p -> p.snapshot().active());
        gauge(
                "executor.queued",
                TASKS,
                "The approximate number of tasks that are queued for execution",
                p -> p.snapshot().queued());
        gauge(
                "executor.queue.remaining",
                TASKS,
                "The number of additional elements that this queue can ideally accept without blocking",
                p -> p.snapshot().queueRemaining());
        gauge(
                "executor.pool.size",
                THREADS,
                "The current number of threads in the pool",
                p -> p.snapshot().poolSize());
        gauge(
                "executor.pool.core",
                THREADS,
                "The core number of threads for the pool",
                p -> p.settings().coreSize());
        gauge(
                "executor.pool.max",
                THREADS,
                "The maximum allowed number of threads in the pool",
                p -> p.settings().maxSize());
        if (pool.settings().kind() == PoolKind.FORK_JOIN) {
            meters.add(FunctionCounter.builder(
                            "executor.steals", pool, p -> (double) p.snapshot().steals())
                    .tags(tags)
                    .description("Estimate of the total number of tasks stolen from one thread's work queue by"
                            + " another. The reported value underestimates the actual total number of steals when"
                            + " the pool is not quiescent")
                    .register(registry));
        }
    }

    private void registerOurs() {
        for (Reason reason : Reason.rejections()) {
            counter(
                    "executor.rejected",
                    "Tasks that were never accepted",
                    tags.and("reason", reason.toString()),
                    tasks -> tasks.rejected(reason));
        }
        for (Reason reason : Reason.drops()) {
            counter(
                    "executor.dropped",
                    "Tasks that were accepted but never started",
                    tags.and("reason", reason.toString()),
                    tasks -> tasks.dropped(reason));
        }
        for (Diagnosis.Code code : Diagnosis.Code.values()) {
            meters.add(Gauge.builder(
                            "executor.findings",
                            pool,
                            p -> p.snapshot().diagnosis().has(code) ? 1 : 0)
                    .tags(tags.and("code", code.toString()))
                    .description("1 while the pool has this finding, else 0")
                    .register(registry));
        }
        outcome("succeeded", Tasks::succeeded);
        outcome("failed", Tasks::failed);
        outcome("timedOut", Tasks::timedOut);
        outcome("cancelled", Tasks::cancelled);
        outcome("rejected", Tasks::rejected);
        outcome("callerRan", Tasks::callerRan);
        outcome("dropped", Tasks::dropped);
        gauge(
                "executor.limit",
                null,
                "The number of tasks that may run at once now",
                p -> p.snapshot().limit());
        meters.add(TimeGauge.builder(
                        "executor.queue.oldest",
                        pool,
                        NANOSECONDS,
                        p -> nanos(p.snapshot().oldestWait()))
                .tags(tags)
                .description("How long the oldest queued task has waited")
                .register(registry));
    }

    private void outcome(String outcome, ToLongFunction<Tasks> count) {
        counter("executor.tasks", "Submissions, by how they ended", tags.and("outcome", outcome), count);
    }

    private void counter(String name, String description, Tags allTags, ToLongFunction<Tasks> count) {
        meters.add(FunctionCounter.builder(
                        name, pool, p -> (double) count.applyAsLong(p.snapshot().tasks()))
                .tags(allTags)
                .description(description)
                .register(registry));
    }

    private void gauge(
            String name, @Nullable String unit, String description, ToDoubleFunction<GovernedExecutor> value) {
        meters.add(Gauge.builder(name, pool, value)
                .tags(tags)
                .description(description)
                .baseUnit(unit)
                .register(registry));
    }

    private void timer(String name, Function<PoolSnapshot, Timing> totals, LongBinaryOperator ofWaitAndRun) {
        Timer full = probe.registerIfWanted(Timer.builder(name).tags(tags), registry, made)
                .orElse(null);
        if (full != null && !made.contains(full)) {
            if (!(full instanceof NoopTimer)) {
                log.warn("Pool '{}' does not feed timer '{}', which another executor has.", pool.name(), name);
            }
            return;
        }
        if (full != null) {
            pool.addTimingListener((wait, run) -> full.record(ofWaitAndRun.applyAsLong(wait, run), NANOSECONDS));
            meters.add(full);
            return;
        }
        meters.add(FunctionTimer.builder(
                        name,
                        pool,
                        p -> totals.apply(p.snapshot()).count(),
                        p -> nanos(totals.apply(p.snapshot()).total()),
                        NANOSECONDS)
                .tags(tags)
                .register(registry));
    }

    /** A large pool's total passes the 292 years at which {@link Duration#toNanos()} throws. */
    @SuppressWarnings("JavaDurationGetSecondsToToSeconds")
    private static double nanos(Duration time) {
        return time.getSeconds() * 1e9 + time.getNano();
    }
}
