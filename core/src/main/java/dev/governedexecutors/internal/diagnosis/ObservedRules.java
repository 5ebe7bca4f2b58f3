package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.internal.logging.Figures;
import dev.governedexecutors.spi.Rules;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** The rules of a governed pool, for work that something else runs. */
public final class ObservedRules implements Rules {
    private final LongAdder count = new LongAdder();
    private final LongAdder total = new LongAdder();
    private final LongAdder grades = new LongAdder();
    private final LongAdder squaredGrades = new LongAdder();
    private final CpuMeter meter = new CpuMeter();
    private final SlowDependencyRule slowdown = new SlowDependencyRule("Requests");
    private final StallRule stall = new StallRule("request");
    private final Window window;
    private long lastEndedAt;
    private long fullSince;

    public ObservedRules(long now) {
        this.window = new Window(Sample.idle(now, Sample.Cpu.UNKNOWN));
        this.lastEndedAt = now;
    }

    @Override
    public void ended(long nanos) {
        long grade = Math.round(16 * Math.log((double) Math.max(1, nanos)) / Math.log(2));
        total.add(nanos);
        grades.add(grade);
        squaredGrades.add(grade * grade);
        count.increment();
    }

    @Override
    public Map<Code, String> judge(long now, Load load) {
        RunTimes runs = new RunTimes(count.sum(), total.sum(), grades.sum(), squaredGrades.sum());
        lastEndedAt = runs.count() > window.newest().runs().count() ? now : lastEndedAt;
        Sample.Cpu cpu = meter.read(List.of(), load.threads());
        Span recent = new Span(window.whole().from(), window.newest().with(cpu));
        Sample sample = new Sample(
                now,
                new Sample.Load(load.active(), load.active(), load.active(), load.queued(), 0),
                Sample.Bounds.of(load.max(), load.computesByDesign() && recent.computingShare() > 0.5),
                Sample.Counts.NONE,
                Math.min(now - lastEndedAt, load.oldest().toNanos()),
                runs,
                cpu);
        fullSince = window.newest().isFull() ? fullSince : now;
        window.add(sample, slowdown::remember);
        Map<Code, String> seen = new EnumMap<>(Code.class);
        seen.put(
                Code.STALLED,
                stall.judge(
                        window.last(1),
                        () -> new Stacks(
                                load.threads().stream().map(meter::stackOf).toList(), 0, List.of())));
        seen.put(Code.SLOW_DEPENDENCY, slowdown.judge(window));
        seen.values().removeIf(Objects::isNull);
        if (SaturationRule.staysFull(window)) {
            seen.put(Code.SATURATED, "That has lasted " + Figures.time(now - fullSince) + ".");
        }
        return seen;
    }

    @Override
    public double usualConcurrency() {
        return slowdown.usualConcurrency();
    }
}
