package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Advice;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.internal.logging.Figures;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a pool's last few samples, and says what they show. Not thread-safe. */
public final class Diagnostician {
    private static final long WINDOW = TimeUnit.SECONDS.toNanos(5);
    private static final long RECENT = TimeUnit.SECONDS.toNanos(2);
    private static final int ENOUGH_TASKS = 8;

    /** Oldest first. The first is the last one before the window. */
    private final List<Sample> samples = new ArrayList<>();

    private final SlowDependencyRule slowdown = new SlowDependencyRule();
    private final StallRule stall = new StallRule();
    private double usualRun;
    private long stalledAt = -1;
    private @Nullable Advice advice;

    public Diagnostician(Sample start) {
        samples.add(start);
    }

    /**
     * Takes the next sample.
     *
     * @param stacks asked only when there is trouble to explain or rule out
     * @return the message of each finding that holds
     */
    public Map<Code, String> add(Sample sample, Supplier<Stacks> stacks) {
        Span last = new Span(samples.get(samples.size() - 1), sample);
        samples.add(sample);
        while (sample.at() - samples.get(1).at() >= WINDOW) {
            slowdown.remember(new Span(samples.remove(0), samples.get(0)));
        }
        Span window = new Span(samples.get(0), sample);
        if (window.runs().count() > 0) {
            // The tasks that ended a stall are not usual, unless more work waits behind them, as in a batch.
            if (stalledAt < window.from().at() || sample.queued() > 0) {
                usualRun = window.runs().mean();
            }
            advice = SizeAdvice.of(busyPart());
        }
        Map<Code, String> findings = new EnumMap<>(Code.class);
        put(findings, Code.STALLED, stall.judge(last, usualRun, stacks));
        stalledAt = findings.containsKey(Code.STALLED) ? sample.at() : stalledAt;
        put(findings, Code.SLOW_DEPENDENCY, slowdown.judge(recent(), stacks));
        put(findings, Code.SATURATED, saturation(busyPart(), window));
        return findings;
    }

    public @Nullable Advice advice() {
        return advice;
    }

    private static void put(Map<Code, String> findings, Code code, @Nullable String message) {
        if (message != null) {
            findings.put(code, message);
        }
    }

    /** The window, less the quiet time before refusals began, or the idle time in which nothing was sampled. */
    private Span busyPart() {
        Sample newest = samples.get(samples.size() - 1);
        int from = 0;
        while (newest.turnedAway() > samples.get(0).turnedAway()
                && samples.get(from + 1).turnedAway() == samples.get(0).turnedAway()) {
            from++;
        }
        if (samples.get(from + 1).at() - samples.get(from).at() > WINDOW) {
            from++;
        }
        Span part = new Span(samples.get(from), newest);
        return part.runs().count() > 0 ? part : new Span(samples.get(0), newest);
    }

    /** The shortest stretch, up to now, with enough tasks in it to judge by. */
    private Span recent() {
        int newest = samples.size() - 1;
        for (int from = newest - 1; ; from--) {
            Span span = new Span(samples.get(from), samples.get(newest));
            if (from == 0 || (span.length() >= RECENT && span.runs().count() >= ENOUGH_TASKS)) {
                return span;
            }
        }
    }

    private @Nullable String saturation(Span busy, Span window) {
        Sample now = window.to();
        String seen;
        if (window.turnedAway() > 0) {
            Span span = busy.turnedAway() > 0 ? busy : window;
            seen = span.turnedAway() + " of the last " + span.submitted() + " tasks were turned away";
        } else if (window.length() >= WINDOW
                && !now.fullByDesign()
                && samples.stream().allMatch(Diagnostician::isFull)) {
            seen = "The queue has been nearly full for " + Figures.time(window.length());
        } else {
            return null;
        }
        return seen + " (" + now.active() + " of " + now.limit() + " running, " + now.queued() + " of " + now.capacity()
                + " queued). " + remedy(now);
    }

    private static boolean isFull(Sample sample) {
        return sample.queued() > 0 && sample.queued() >= 0.9 * sample.capacity();
    }

    private String remedy(Sample now) {
        if (slowdown.isRaised() || now.quiet() >= WINDOW || advice == null) {
            return "Find out what holds the running tasks up before you raise max-size.";
        }
        if (advice.maxSize() > now.limit()) {
            return "This load needs about " + advice.maxSize()
                    + " slots. Raise max-size if what the tasks call can take it, or send less.";
        }
        if (advice.isLimitedByCpu()) {
            return "The CPUs cannot keep more slots busy. Add instances, or send less.";
        }
        return "If it lasts, see the advice at the endpoint for a size; if it comes in bursts, lengthen the queue.";
    }
}
