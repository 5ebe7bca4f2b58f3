package dev.governedexecutors;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a pool has concluded about itself. It looks once a second while it has work, so reading this costs nothing. No
 * part of it holds a task's arguments, key or exception message.
 *
 * @param findings what is wrong now, worst first
 * @param lastSaturation what the workers were doing when the pool last filled up
 * @param advice a size for the load last measured
 */
public record Diagnosis(
        List<Finding> findings,
        @Nullable Saturation lastSaturation,
        @Nullable Advice advice) {

    /** Whether there is such a finding now. */
    public boolean has(Code code) {
        return findings.stream().anyMatch(finding -> finding.code() == code);
    }

    /** The kinds of trouble, worst first. */
    public enum Code {
        /** Tasks were deadlocked waiting on tasks that could not start. */
        STARVATION,
        /** Work waits and nothing finishes. */
        STALLED,
        /** Run time has risen against the pool's own past, and CPU time has not. */
        SLOW_DEPENDENCY,
        /** Work is being turned away, or the queue stays full. */
        SATURATED;
        private final String text = Words.kebab(this);

        /** The name as written at the endpoint. */
        @Override
        public String toString() {
            return text;
        }
    }

    /**
     * One trouble.
     *
     * @param code its kind
     * @param message what was seen, with figures, and what to do
     * @param since when it was first seen
     */
    public record Finding(Code code, String message, Instant since) {}

    /**
     * A full pool.
     *
     * @param at when its workers were looked at
     * @param active tasks that held a slot
     * @param queued tasks that waited
     * @param spots where a sample of the workers stood, commonest first
     */
    public record Saturation(Instant at, int active, int queued, List<Spot> spots) {}

    /**
     * A place where workers stood.
     *
     * @param frame the innermost frame that is not the JDK's or the pool's
     * @param workers how many stood there
     */
    public record Spot(String frame, int workers) {}

    /**
     * The measurements of the last few busy seconds, and the size that they call for.
     *
     * @param arrivalsPerSecond tasks offered, refused ones included
     * @param runTime a task's mean run time
     * @param cpuTime the part of that spent on a CPU; null where the JVM cannot tell, as on virtual threads
     * @param cpus the CPUs that the JVM may use
     */
    public record Advice(
            double arrivalsPerSecond,
            Duration runTime,
            @Nullable Duration cpuTime,
            int cpus) {
        private static final double HEADROOM = 1.25;

        /** Enough slots for the arrivals, and no more than the CPUs can keep busy. */
        public int maxSize() {
            return Math.min(forArrivals(), forCpus());
        }

        /** Whether the arrivals need more slots than the CPUs can keep busy. */
        public boolean isLimitedByCpu() {
            return forCpus() < forArrivals();
        }

        /** How {@link #maxSize()} comes about. */
        public String arithmetic() {
            String little = String.format(
                    Locale.ROOT,
                    "%.1f tasks a second x %.3f ms each x %.2f for headroom = %d.",
                    arrivalsPerSecond,
                    millis(runTime),
                    HEADROOM,
                    forArrivals());
            if (cpuTime == null || cpuTime.isZero()) {
                return little + " CPU time could not be measured, so check that the CPUs can keep up.";
            }
            return little
                    + String.format(
                            Locale.ROOT,
                            " %d CPUs x (1 + %.3f ms waiting / %.3f ms computing) = %d. %s",
                            cpus,
                            millis(runTime) - millis(cpuTime),
                            millis(cpuTime),
                            forCpus(),
                            isLimitedByCpu()
                                    ? "The CPUs cannot keep up with the arrivals, so more threads would not help."
                                    : "The CPUs can keep up with the arrivals.");
        }

        private int forArrivals() {
            return (int) Math.max(1, Math.ceil(arrivalsPerSecond * millis(runTime) / 1_000 * HEADROOM));
        }

        private int forCpus() {
            return cpuTime == null || cpuTime.isZero()
                    ? Integer.MAX_VALUE
                    : (int) Math.max(1, Math.rint(cpus * millis(runTime) / millis(cpuTime)));
        }

        private static double millis(Duration time) {
            return (double) time.toNanos() / 1e6;
        }
    }
}
