package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.Diagnosis.Spot;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where some of a pool's workers stand.
 *
 * @param traces one for each worker looked at, innermost frame first
 * @param timedWaits how many of those wait for a set time on one of our futures
 */
public record Stacks(List<List<StackTraceElement>> traces, int timedWaits) {
    private static final List<String> PLUMBING = List.of("java.", "jdk.", "sun.", "dev.governedexecutors.internal.");

    private record Place(String frame, int workers) implements Spot {}

    public static List<StackTraceElement> traceOf(Thread thread) {
        return Arrays.asList(thread.getStackTrace());
    }

    /** Commonest first. */
    public List<Spot> spots() {
        Map<String, Integer> counts = new TreeMap<>();
        traces.stream()
                .filter(trace -> !trace.isEmpty())
                .forEach(trace -> counts.merge(spotOf(trace), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(spot -> (Spot) new Place(spot.getKey(), spot.getValue()))
                .sorted(Comparator.comparingInt(Spot::workers).reversed())
                .toList();
    }

    private static String spotOf(List<StackTraceElement> trace) {
        StackTraceElement frame = trace.stream()
                .filter(each -> PLUMBING.stream().noneMatch(each.getClassName()::startsWith))
                .findFirst()
                .orElse(trace.get(0));
        // Without the class loader and module that toString would put in front.
        return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString();
    }

    /** Whether every worker has chosen to wait for a time that will end. */
    boolean areAllPausing() {
        long sleeping = traces.stream()
                .filter(trace -> trace.stream().limit(6).anyMatch(Stacks::isSleep))
                .count();
        return !traces.isEmpty() && sleeping + timedWaits >= traces.size();
    }

    private static boolean isSleep(StackTraceElement frame) {
        return frame.getClassName().equals("java.lang.Thread")
                && frame.getMethodName().startsWith("sleep");
    }

    /** A sentence, with a space before it, or nothing. */
    String describe() {
        List<Spot> spots = spots();
        return spots.isEmpty()
                ? ""
                : " " + spots.get(0).workers() + " of " + traces.size() + " sampled workers are at "
                        + spots.get(0).frame() + ".";
    }
}
