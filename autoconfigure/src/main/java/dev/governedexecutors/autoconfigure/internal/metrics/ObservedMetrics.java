package dev.governedexecutors.autoconfigure.internal.metrics;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.autoconfigure.internal.observed.Figures;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPool;
import dev.governedexecutors.autoconfigure.internal.observed.ObservedPools;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** The meters of the observed pools. A figure that a pool does not have gets none. */
record ObservedMetrics(ObjectProvider<ObservedPools> observed) implements MeterBinder {
    private static final List<Code> CODES = List.of(Code.STALLED, Code.SLOW_DEPENDENCY, Code.SATURATED);

    @Override
    public void bindTo(MeterRegistry registry) {
        observed.ifAvailable(pools -> pools.watch(pool -> register(pool, registry)));
    }

    private static void register(ObservedPool pool, MeterRegistry registry) {
        Tags tags = Tags.of("name", pool.name(), "type", pool.type());
        gauge(pool, "active", "Threads or connections in use", Figures::active, tags, registry);
        gauge(pool, "max", "The most that can be in use", Figures::max, tags, registry);
        gauge(pool, "queued", "Work that waits for one", Figures::queued, tags, registry);
        for (Code code : CODES) {
            Gauge.builder(
                            "executor.observed.findings",
                            pool,
                            each -> each.diagnosis().has(code) ? 1 : 0)
                    .tags(tags.and("code", code.toString()))
                    .description("1 while the observed pool has this finding, else 0")
                    .register(registry);
        }
    }

    private static void gauge(
            ObservedPool pool,
            String name,
            String description,
            Function<Figures, @Nullable Integer> figure,
            Tags tags,
            MeterRegistry registry) {
        if (!Double.isNaN(read(pool, figure))) {
            Gauge.builder("executor.observed." + name, pool, each -> read(each, figure))
                    .tags(tags)
                    .description(description)
                    .register(registry);
        }
    }

    private static double read(ObservedPool pool, Function<Figures, @Nullable Integer> figure) {
        Figures now = pool.figures();
        Integer value = now == null ? null : figure.apply(now);
        return value == null ? Double.NaN : value;
    }
}
