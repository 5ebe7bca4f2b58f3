package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Spot;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where some of a pool's workers stand.
 *
 * @param traces one for each worker looked at, innermost frame first
 * @param timedWaits how many of those wait for a set time on one of our futures
 * @param packages the application's own, if they are known
 */
public record Stacks(List<List<StackTraceElement>> traces, int timedWaits, List<String> packages) {
    private static final List<String> JDK_AND_POOL = List.of(
            "java.",
            "jdk.",
            "sun.",
            "dev.governedexecutors.ForkJoinCall",
            "dev.governedexecutors.Governed",
            "dev.governedexecutors.Invocations",
            "dev.governedexecutors.PoolView",
            "dev.governedexecutors.internal.",
            "dev.governedexecutors.autoconfigure.GovernedTask",
            "dev.governedexecutors.autoconfigure.internal.");

    /** Where the application's packages are not known, its frames are those of no common library. */
    private static final List<String> LIBRARIES = List.of(
            "javax.",
            "jakarta.",
            "kotlin",
            "reactor.",
            "okhttp3.",
            "okio.",
            "feign.",
            "oracle.",
            "redis.",
            "org.apache.",
            "org.eclipse.",
            "org.hibernate.",
            "org.springframework.",
            "org.postgresql.",
            "org.h2.",
            "io.netty.",
            "io.grpc.",
            "io.lettuce.",
            "io.micrometer.",
            "com.zaxxer.",
            "com.mysql.",
            "com.mongodb.",
            "com.google.",
            "com.sun.");

    /** Methods in which a thread waits for something that only so many can have at once. */
    private static final List<String> SHARED = List.of(
            "java.util.concurrent.locks.ReentrantLock.",
            "java.util.concurrent.locks.ReentrantReadWriteLock$",
            "java.util.concurrent.Semaphore.",
            "com.zaxxer.hikari.util.ConcurrentBag.borrow");

    private static final int INNERMOST = 10;

    private record Place(String frame, @Nullable String applicationFrame, int workers) implements Spot {}

    /** Commonest first. */
    public List<Spot> spots() {
        Map<Place, Integer> counts = new LinkedHashMap<>();
        traces.stream()
                .filter(trace -> !trace.isEmpty())
                .forEach(trace -> counts.merge(placeOf(trace), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(spot ->
                        (Spot) new Place(spot.getKey().frame(), spot.getKey().applicationFrame(), spot.getValue()))
                .sorted(Comparator.comparingInt(Spot::workers).reversed().thenComparing(Spot::frame))
                .toList();
    }

    private Place placeOf(List<StackTraceElement> trace) {
        String frame = first(trace, name -> !startsWithAny(name, JDK_AND_POOL));
        return new Place(frame == null ? text(trace.get(0)) : frame, first(trace, this::isApplications), 0);
    }

    private boolean isApplications(String name) {
        // A generated proxy has no line to look at.
        return !name.contains("$$")
                && !startsWithAny(name, JDK_AND_POOL)
                && (packages.isEmpty()
                        ? !startsWithAny(name, LIBRARIES)
                        : packages.stream().anyMatch(own -> name.startsWith(own + ".")));
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        return prefixes.stream().anyMatch(name::startsWith);
    }

    private static @Nullable String first(List<StackTraceElement> trace, Predicate<String> className) {
        return trace.stream()
                .filter(frame -> className.test(frame.getClassName()))
                .findFirst()
                .map(Stacks::text)
                .orElse(null);
    }

    /** Without the class loader and module that toString would put in front. */
    private static String text(StackTraceElement frame) {
        return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString();
    }

    /** Whether every worker has chosen to wait for a time that will end. */
    boolean areAllPausing() {
        return !traces.isEmpty() && countIn(List.of("java.lang.Thread.sleep")) + timedWaits >= traces.size();
    }

    /** Whether a good part of the workers wait for a lock, a permit or a connection. */
    boolean contend() {
        return 3 * countIn(SHARED) > traces.size();
    }

    private long countIn(List<String> methods) {
        return traces.stream()
                .filter(trace -> trace.stream()
                        .limit(INNERMOST)
                        .anyMatch(frame -> startsWithAny(frame.getClassName() + "." + frame.getMethodName(), methods)))
                .count();
    }

    /** A sentence, with a space before it, or nothing. */
    public String describe(String noun) {
        List<Spot> spots = spots();
        if (spots.isEmpty()) {
            return "";
        }
        Spot spot = spots.get(0);
        String own = spot.applicationFrame();
        return " " + spot.workers() + " of " + traces.size() + " sampled " + noun + " are at " + spot.frame()
                + (own == null || own.equals(spot.frame()) ? "" : ", called from " + own) + ".";
    }
}
