package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Advice;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.Diagnosis.Spot;
import dev.governedexecutors.PoolSnapshot;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a governed pool's samples to each rule, and adds where the workers stand and what to do. Not thread-safe. */
public final class Diagnostician {

    private final Window window;
    private final SlowDependencyRule slowdown = new SlowDependencyRule("Tasks");
    private final StallRule stall = new StallRule("task");
    private final FailureRule failures = new FailureRule();
    private final Advisor advisor;

    /**
     * What the samples show.
     *
     * @param whyNoAdvice null if there is advice
     */
    public record Conclusion(
            Map<Code, Verdict> findings,
            @Nullable Advice advice,
            @Nullable String whyNoAdvice) {}

    public Diagnostician(Sample start) {
        this.window = new Window(start);
        this.advisor = new Advisor(start);
    }

    /**
     * Takes the next sample.
     *
     * @param stacks asked only when there is trouble to explain or rule out
     */
    public Conclusion add(Sample sample, Supplier<Stacks> stacks, PoolSnapshot.@Nullable Failure lastFailure) {
        window.add(sample, slowdown::remember);
        Map<Code, Verdict> findings = new EnumMap<>(Code.class);
        put(
                findings,
                Code.STALLED,
                stall.judge(window.last(1), stacks),
                () -> stacks.get().describe("workers")
                        + " Find what they wait for, and give that call a timeout; more threads would get stuck too.");
        put(findings, Code.FAILING, failures.judge(window), () -> causeOfFailures(stacks.get(), lastFailure));
        put(
                findings,
                Code.SLOW_DEPENDENCY,
                slowdown.judge(window),
                () -> stacks.get().describe("workers")
                        + " Look at what they call; more threads would add to its load.");
        put(
                findings,
                Code.HOT_KEY,
                HotKeyRule.judge(window),
                () ->
                        " Tasks of one key run one at a time, so more threads would not help. Use finer keys, or send less"
                                + " for that key.");
        String saturation = SaturationRule.judge(window);
        Advisor.Opinion opinion = findings.isEmpty() && (slowdown.isSuspected() || stall.isSuspected(sample))
                ? Advisor.whileLate(sample)
                : advisor.judge(window, saturation != null, !findings.isEmpty(), stacks);
        if (saturation != null) {
            findings.put(Code.SATURATED, new Verdict(saturation + " " + opinion.text(), opinion.provisional()));
        }
        return new Conclusion(findings, opinion.advice(), opinion.advice() == null ? opinion.text() : null);
    }

    private static void put(Map<Code, Verdict> findings, Code code, @Nullable String seen, Supplier<String> rest) {
        if (seen != null) {
            findings.put(code, Verdict.of(seen + rest.get()));
        }
    }

    private String causeOfFailures(Stacks stacks, PoolSnapshot.@Nullable Failure last) {
        Sample.Counts counts = window.whole().counts();
        if (last == null || counts.timedOut() > counts.failed()) {
            return stacks.describe("workers") + " Find what they wait for, or raise run-timeout if they need longer.";
        }
        List<Spot> place = new Stacks(List.of(last.frames()), 0, stacks.packages()).spots();
        return " The last threw " + last.type()
                + (place.isEmpty() ? "" : " at " + place.get(0).frame())
                + ". Mend the cause; the pool's size is not it.";
    }
}
