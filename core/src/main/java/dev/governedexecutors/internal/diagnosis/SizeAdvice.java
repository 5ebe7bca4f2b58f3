package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A size for a measured load, by Little's law and by what the CPUs can keep busy. */
record SizeAdvice(
        Instant at,
        double arrivalsPerSecond,
        Duration runTime,
        @Nullable Duration cpuTime,
        int cpus,
        int maxSize,
        boolean isLimitedByCpu,
        String arithmetic)
        implements Diagnosis.Advice {
    private static final double HEADROOM = 1.25;

    /**
     * For a process with CPU to spare, in which the run time is what the work needs.
     *
     * @param peak the most tasks that ran at once
     */
    static SizeAdvice forArrivals(Span span, double perSecond, int peak) {
        double run = span.runs().mean();
        int forMean = (int) Math.max(1, Math.ceil(perSecond * run / 1e9 * HEADROOM));
        String text = format(
                "%.1f tasks a second x %.3f ms each x %.2f for headroom = %d.",
                perSecond, run / 1e6, HEADROOM, forMean);
        int forPeak = forPeak(span.to().bounds(), peak, forMean, run);
        if (forPeak > forMean) {
            text += format(" But %d ran at once, which takes %d with this queue.", peak, forPeak);
        }
        int needed = Math.max(forMean, forPeak);
        int cpus = span.to().cpu().count();
        double used = span.cpusOfTasks();
        double available = cpus - span.cpusInUse() + used;
        int forCpus = (int) Math.max(peak, Math.rint(span.busySlots() * available / Math.max(used, 1e-9)));
        if (forCpus >= needed) {
            return of(span, perSecond, needed, false, text + " The CPUs can keep up with that.");
        }
        text += format(
                " But %.1f busy slots use %.2f CPUs, and %.2f are to be had, so the CPUs can keep only %d busy.",
                span.busySlots(), used, available, forCpus);
        return of(span, perSecond, Math.max(1, forCpus), true, text);
    }

    /** A pool that was full shows only that the peak is no lower. Otherwise half of the queue can take part of it. */
    private static int forPeak(Sample.Bounds bounds, int peak, int forMean, double run) {
        double places = Math.min(bounds.capacity(), (double) bounds.maxWait() / run * forMean);
        return peak >= bounds.limit() ? peak : (int) Math.ceil(peak - places / 2);
    }

    /** For tasks that use up the CPUs. Their run time includes waiting for one, so Little's law would ask for ever more. */
    static SizeAdvice forBusyCpus(Span span, double perSecond, double waiting) {
        int cpus = span.to().cpu().count();
        int limit = span.to().bounds().limit();
        int enough = (int) Math.min(limit, cpus + Math.rint(HEADROOM * waiting));
        String text = format(
                "The tasks use %.2f of the %d CPUs, so more slots would only make each slower. One for each CPU and %.2f for"
                        + " each of up to %.1f that wait for something else, within the present limit, is %d.",
                span.cpusOfTasks(), cpus, HEADROOM, waiting, enough);
        return of(span, perSecond, enough, true, text);
    }

    private static SizeAdvice of(Span span, double perSecond, int size, boolean limitedByCpu, String arithmetic) {
        double cpu = span.cpuPerTask();
        return new SizeAdvice(
                Instant.now(),
                perSecond,
                Duration.ofNanos((long) span.runs().mean()),
                cpu < 0 ? null : Duration.ofNanos((long) cpu),
                span.to().cpu().count(),
                size,
                limitedByCpu,
                arithmetic);
    }

    @SuppressWarnings("AnnotateFormatMethod") // It only fixes the locale.
    private static String format(String pattern, Object... figures) {
        return String.format(Locale.ROOT, pattern, figures);
    }
}
