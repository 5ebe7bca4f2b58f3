package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Advice;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says what size a pool should have, or why the evidence does not tell. Advice for the busiest recent load is kept. */
final class Advisor {
    private static final String TOO_FEW = "Too few tasks have finished to advise a size.";
    private static final long KEPT = TimeUnit.MINUTES.toNanos(15);
    private static final int ENOUGH_TASKS = 8;
    private static final int ENOUGH_BUSY_SECONDS = 10;

    /** Refusals in this many of the window's seconds are a load, and in fewer a burst. */
    private static final int SUSTAINED = 3;

    /** The pool's tasks are what keeps the CPUs busy, if they use this share of them. */
    private static final double OWN_CPUS = 0.7;

    /** Where a measurement begins that has to reach back beyond the window, for tasks that are long or rare. */
    private Sample anchor;

    private int peakSinceAnchor;
    private long troubleEndedAt;
    private long usableFrom;

    // Since the CPUs became busy. Each look is one instant, so a smaller size goes by the most that many have shown.
    private int busySeconds;
    private double mostWaiting;

    /** For the busiest load. It is kept only once no other finding has followed it, since those come some seconds late. */
    private @Nullable Dated kept;

    private @Nullable Dated candidate;

    private record Dated(Advice advice, long at) {}

    /**
     * What to do.
     *
     * @param text the next step for a saturated pool or, if there is no advice, why not
     * @param provisional whether a few more seconds will tell
     */
    record Opinion(@Nullable Advice advice, String text, boolean provisional) {
        static Opinion none(String why) {
            return new Opinion(null, why, false);
        }
    }

    Advisor(Sample start) {
        this.anchor = start;
    }

    /** For a pool whose tasks are late, but that has no finding yet: refusals come some seconds before one can be made. */
    static Opinion whileLate(Sample now) {
        return new Opinion(null, "Tasks are late in finishing, so no size is advised.", now.quiet() < Window.LENGTH);
    }

    /** @param otherTrouble whether the pool has a finding that its size does not explain */
    Opinion judge(Window window, boolean saturated, boolean otherTrouble, Supplier<Stacks> stacks) {
        Sample now = window.newest();
        peakSinceAnchor = Math.max(peakSinceAnchor, now.load().peak());
        if (window.last(1).length() > 2 * Window.LENGTH) {
            // The pool was idle, and took no samples.
            anchor = now;
        }
        if (candidate != null && now.at() - candidate.at() > Window.LENGTH && !otherTrouble) {
            kept = candidate;
            candidate = null;
        }
        if (otherTrouble) {
            candidate = null;
            troubleEndedAt = now.at();
            restartFrom(now);
            return Opinion.none("No size is advised while the pool has another finding. Deal with that first.");
        }
        if (troubleEndedAt > 0 && now.at() - troubleEndedAt <= SUSTAINED * Window.LENGTH / 5) {
            // The last tasks of that trouble are still ending.
            restartFrom(now);
            usableFrom = now.at();
            return new Opinion(known(), "Another finding has only just cleared.", true);
        }
        noteWaiters(window);
        return saturated ? whenSaturated(window, stacks) : whenWell(window);
    }

    private void noteWaiters(Window window) {
        Span last = window.last(1);
        boolean busy = last.cpusInUse() >= OWN_CPUS * last.to().cpu().count();
        busySeconds = busy ? busySeconds + 1 : 0;
        double waiting =
                (1 - Math.max(0, last.computingShare())) * last.to().load().running();
        mostWaiting = busy ? Math.max(0.98 * mostWaiting, waiting) : 0;
    }

    private void restartFrom(Sample sample) {
        anchor = sample;
        peakSinceAnchor = 0;
    }

    private Opinion whenWell(Window window) {
        Span span = measurable(window, window.whole());
        Advice fresh = span == null ? null : adviceFor(span, span.arrivalsPerSecond(), window);
        long now = window.newest().at();
        kept = kept != null && now - kept.at() > KEPT && fresh != null ? null : kept;
        Dated best = latest();
        if (fresh != null && (best == null || fresh.maxSize() > best.advice().maxSize())) {
            best = new Dated(fresh, candidate == null ? now : candidate.at());
            candidate = best;
        }
        if (best != null) {
            return new Opinion(best.advice(), "", false);
        }
        return Opinion.none(
                span == null ? TOO_FEW : "The CPUs are busy with other work, so run times say little about a size.");
    }

    private Opinion whenSaturated(Window window, Supplier<Stacks> stacks) {
        List<Span> refusing = SaturationRule.refusingSteps(window);
        Sample now = window.newest();
        Span span = measurable(window, window.last(SUSTAINED));
        boolean overLongTasks = span != null && span.length() > 2 * Window.LENGTH;
        boolean over = window.last(2).counts().turnedAway() == 0;
        if (!SaturationRule.staysFull(window) && !overLongTasks && (refusing.size() < SUSTAINED || over)) {
            return afterRefusals(window, over);
        }
        if (window.steps().stream()
                        .filter(step ->
                                step.to().bounds().limit() < step.to().bounds().maxSize())
                        .count()
                >= SUSTAINED) {
            return Opinion.none(
                    "The adaptive limit is below max-size, since more at once got less done, so a larger size"
                            + " would not help. Send less, or give what the tasks call more room.");
        }
        Advice known = known();
        if (span == null || (known != null && !overLongTasks && isEbbing(window))) {
            return known == null ? new Opinion(null, TOO_FEW, true) : new Opinion(known, stepFor(known, window), false);
        }
        if (stacks.get().contend()) {
            return Opinion.none(
                    "Many tasks wait for a lock, a permit or a connection, and more slots would only add to them."
                            + stacks.get().describe("workers"));
        }
        Advice advice = adviceFor(span, overLongTasks ? span.arrivalsPerSecond() : lastingRate(window), window);
        if (advice == null) {
            return Opinion.none("The CPUs are busy, so more slots would not help. Add instances, or send less.");
        }
        kept = null;
        candidate = new Dated(advice, now.at());
        return new Opinion(advice, stepFor(advice, window), false);
    }

    private @Nullable Dated latest() {
        return candidate != null ? candidate : kept;
    }

    private @Nullable Advice known() {
        Dated best = latest();
        return best == null ? null : best.advice();
    }

    /** The last seconds of a flood would understate it. */
    private static boolean isEbbing(Window window) {
        return window.last(1).arrivalsPerSecond() < 0.7 * window.last(SUSTAINED).arrivalsPerSecond();
    }

    /** The refusals have not lasted, or not yet. */
    private Opinion afterRefusals(Window window, boolean over) {
        Dated known = latest();
        Advice advice = known();
        if (!over) {
            return new Opinion(advice, "It is too soon to tell a burst from a lasting load.", true);
        }
        boolean lasted = known != null
                && window.newest().at() - known.at() <= 2 * Window.LENGTH
                && (known.advice().isLimitedByCpu()
                        || known.advice().maxSize() > window.newest().bounds().limit());
        return new Opinion(advice, lasted ? "The refusals have stopped." : forBursts(window), false);
    }

    private static String stepFor(Advice advice, Window window) {
        int limit = window.newest().bounds().limit();
        if (advice.maxSize() <= limit) {
            return advice.isLimitedByCpu()
                    ? "The CPUs cannot keep more slots busy. Add instances, or send less."
                    : forBursts(window);
        }
        return (advice.isLimitedByCpu() ? "The CPUs can keep about " : "This load needs about ") + advice.maxSize()
                + (advice.isLimitedByCpu() ? " slots busy, which is less than the load needs." : " slots.")
                + " Raise max-size if what the tasks call can take it, or send less.";
    }

    private static String forBursts(Window window) {
        Sample.Counts counts = window.whole().counts();
        return "The work comes in bursts. To take them whole, raise max-size, or "
                + (2 * counts.foundFull() >= counts.turnedAway()
                        ? "queue-capacity if the callers can wait."
                        : "allow a longer wait.");
    }

    /** Of the last seconds, so that one burst does not pass for a rate. With few arrivals a second, it is their mean. */
    private static double lastingRate(Window window) {
        List<Span> steps = window.steps();
        double[] rates = steps.subList(Math.max(0, steps.size() - SUSTAINED), steps.size()).stream()
                .mapToDouble(Span::arrivalsPerSecond)
                .sorted()
                .toArray();
        double mean = window.last(SUSTAINED).arrivalsPerSecond();
        return mean - rates[0] <= 3 * Math.sqrt(mean) ? mean : rates[rates.length / 2];
    }

    /** That span if it has enough tasks and is long beside them, or else a longer one that is. */
    private @Nullable Span measurable(Window window, Span preferred) {
        Span longer = new Span(anchor, window.newest());
        boolean usable = preferred.from().at() >= usableFrom && preferred.length() < 2 * Window.LENGTH;
        return usable && isEnough(preferred) ? preferred : isEnough(longer) ? longer : null;
    }

    private static boolean isEnough(Span span) {
        return span.runs().count() >= ENOUGH_TASKS
                && (double) span.length() >= 2 * span.runs().mean();
    }

    /** Null if the CPUs are busy with work that is not known to be the pool's. */
    private @Nullable Advice adviceFor(Span span, double perSecond, Window window) {
        int peak = window.steps().stream()
                .filter(step -> step.from().at() >= span.from().at())
                .mapToInt(step -> step.to().load().peak())
                .reduce(peakSinceAnchor, Math::max);
        restartFrom(span.to());
        if (!span.isShortOfCpu()) {
            return SizeAdvice.forArrivals(span, perSecond, peak);
        }
        boolean own = span.cpuPerTask() >= 0
                && span.cpusOfTasks() >= OWN_CPUS * span.to().cpu().count();
        return own
                ? SizeAdvice.forBusyCpus(
                        span,
                        perSecond,
                        busySeconds < ENOUGH_BUSY_SECONDS ? span.to().bounds().limit() : mostWaiting)
                : null;
    }
}
