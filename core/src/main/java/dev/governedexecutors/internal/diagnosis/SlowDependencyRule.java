package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.internal.logging.Figures;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Compares recent run times with the pool's own past. */
final class SlowDependencyRule {
    /** In grades, of which a doubling is sixteen: about threefold to raise the alarm, and half as much again to keep it. */
    private static final double RAISE = 25;

    private static final double KEEP = 10;
    private static final double SURE = 5;
    private static final long LEAST_RISE = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int LEAST_PAST = 16;
    private static final int LEAST_RECENT = 4;
    private static final int MEMORY = 2_000;

    private static final long RECENT = TimeUnit.SECONDS.toNanos(2);
    private static final int ENOUGH_RECENT = 8;

    /** If this share of the busy threads want a CPU, that is what they wait for. */
    private static final double COMPUTING = 0.4;

    /** A slowdown that lasts this long is the new normal. */
    private static final long ACCEPTED_AFTER = TimeUnit.MINUTES.toNanos(30);

    private final String noun;
    private double busiest;
    private @Nullable String seen;
    private double count;
    private double grade;
    private double squaredGrade;
    private double mean;
    private double cpu;
    private int suspicions;
    private long raisedAt;

    SlowDependencyRule(String noun) {
        this.noun = noun;
    }

    /** The most slots that a second of the past kept busy. It fades over some hours. */
    double usualConcurrency() {
        return busiest;
    }

    boolean isSuspected() {
        return suspicions > 0;
    }

    private boolean isRaised() {
        return suspicions >= 2;
    }

    /** Adds to the past, unless it is part of a slowdown. */
    void remember(Span span) {
        RunTimes runs = span.runs();
        if (runs.count() == 0 || (suspicions > 0 && runs.grade() - grade > KEEP)) {
            return;
        }
        busiest = Math.max(0.9999 * busiest, span.busySlots());
        // No one second outweighs the rest, however busy it was.
        double weight = Math.min((double) runs.count(), MEMORY / 30.0);
        count = Math.min(count + weight, MEMORY);
        double share = weight / count;
        grade += share * (runs.grade() - grade);
        squaredGrade += share * ((double) runs.squaredGrades() / (double) runs.count() - squaredGrade);
        mean += share * (runs.mean() - mean);
        cpu += share * (Math.max(0, span.cpuPerTask()) - cpu);
    }

    /** Returns what was seen, if the dependency is slow. */
    @Nullable
    String judge(Window window) {
        Span recent =
                window.shortest(span -> span.length() >= RECENT && span.runs().count() >= ENOUGH_RECENT);
        suspicions = isSlow(recent) ? Math.min(suspicions + 1, 3) : 0;
        if (suspicions == 2) {
            raisedAt = recent.to().at();
        } else if (isRaised() && recent.to().at() - raisedAt > ACCEPTED_AFTER) {
            count = 0;
            suspicions = 0;
        }
        if (!isRaised()) {
            return null;
        }
        if (recent.runs().count() >= LEAST_RECENT || seen == null) {
            String cpuTime = recent.cpuPerTask() < 0
                    ? "they are not waiting for a CPU"
                    : "their CPU time went only from " + Figures.time((long) cpu) + " to "
                            + Figures.time((long) recent.cpuPerTask());
            seen = noun + " take " + Figures.time((long) recent.runs().mean()) + ", up from "
                    + Figures.time((long) mean) + ", and " + cpuTime + ".";
        }
        return seen;
    }

    private boolean isSlow(Span recent) {
        RunTimes runs = recent.runs();
        if (count < LEAST_PAST || runs.count() < LEAST_RECENT) {
            return isRaised() && recent.to().load().running() > 0;
        }
        double rise = runs.grade() - grade;
        if (isRaised()) {
            return rise > KEEP;
        }
        // A short past may have missed the long tasks of a mixed load, which the recent ones then show.
        double variance = Math.max(
                squaredGrade - grade * grade,
                Math.max(0, (double) runs.squaredGrades() / (double) runs.count() - runs.grade() * runs.grade()));
        double longer = runs.mean() - mean;
        return rise > RAISE
                && rise > SURE * Math.sqrt(variance / (double) runs.count() + variance / count)
                && longer > LEAST_RISE
                && recent.cpuPerTask() - cpu < longer / 4
                && (recent.computingShare() < 0 ? !recent.isShortOfCpu() : recent.computingShare() < COMPUTING);
    }
}
