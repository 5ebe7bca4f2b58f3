package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A size for a measured load, by Little's law and by what the CPUs can keep busy. */
record SizeAdvice(
        double arrivalsPerSecond,
        Duration runTime,
        @Nullable Duration cpuTime,
        int cpus) implements Diagnosis.Advice {

    private static final double HEADROOM = 1.25;

    static SizeAdvice of(Span span) {
        double cpu = span.cpuPerTask();
        return new SizeAdvice(
                (double) span.submitted() * 1e9 / (double) Math.max(1, span.length()),
                Duration.ofNanos((long) span.runs().mean()),
                cpu < 0 ? null : Duration.ofNanos((long) cpu),
                span.to().cpu().count());
    }

    @Override
    public int maxSize() {
        return Math.min(forArrivals(), forCpus());
    }

    @Override
    public boolean isLimitedByCpu() {
        return forCpus() < forArrivals();
    }

    @Override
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
