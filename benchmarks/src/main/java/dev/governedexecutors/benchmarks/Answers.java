package dev.governedexecutors.benchmarks;

import dev.governedexecutors.benchmarks.Incident.Arrival;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The answers that one service gave in time, and what they come to. Each counts for the second in which its request was due. */
final class Answers {
    /** How soon after an outage the service should be as it was, in seconds. */
    private static final int RECOVERY = 5;

    private final Incident incident;
    private final List<Arrival> arrivals;
    private final List<Answer> answers = new ArrayList<>();

    private record Answer(Arrival request, double latency) {}

    Answers(Incident incident, List<Arrival> arrivals) {
        this.incident = incident;
        this.arrivals = arrivals;
    }

    synchronized void add(Arrival request, double latency) {
        answers.add(new Answer(request, latency));
    }

    static List<String> headings(Incident incident) {
        return switch (incident) {
            case SLOW_DEPENDENCY -> List.of("Other routes in time, %");
            case RETRY_STORM -> List.of("In time before, %", "From 5 s to 10 s after, % of before");
            case MIXED_PRIORITIES -> List.of("Checkout in time, %", "Its median ÷ unloaded", "Capacity used, %");
            case CAPACITY_SHIFTS -> List.of("Before, % of best", "During", "After");
        };
    }

    synchronized List<Double> figures() {
        int begins = Incident.BEGINS;
        int ends = incident.ends;
        return switch (incident) {
            case SLOW_DEPENDENCY -> List.of(percentOfBest(begins, incident.length));
            case RETRY_STORM ->
                List.of(
                        percentOfBest(0, begins - 1),
                        100 * percentOfBest(ends + RECOVERY, ends + 2 * RECOVERY) / percentOfBest(0, begins - 1));
            case MIXED_PRIORITIES ->
                List.of(
                        percentOfBest(begins, ends),
                        median(begins, ends) / median(0, begins),
                        100.0
                                * count(request ->
                                        request.route() != Incident.Route.QUOTE && incident.isOn(request.at()))
                                / ((ends - begins) * incident.orderCapacity(begins)));
            case CAPACITY_SHIFTS ->
                List.of(percentOfBest(0, begins), percentOfBest(begins, ends), percentOfBest(ends, incident.length));
        };
    }

    synchronized double[] eachSecond() {
        return IntStream.range(0, incident.length)
                .mapToDouble(second -> count(concerned(second, second + 1)))
                .toArray();
    }

    double[] bestEachSecond() {
        return IntStream.range(0, incident.length)
                .mapToDouble(second -> best(second, second + 1))
                .toArray();
    }

    private Predicate<Arrival> concerned(int from, int to) {
        return request -> incident.concerns(request.route()) && request.at() >= from && request.at() < to;
    }

    private double count(Predicate<Arrival> chosen) {
        return (double) answers.stream().map(Answer::request).filter(chosen).count();
    }

    /** The lesser of the first tries and the capacity, which must not change in that time. */
    private double best(int from, int to) {
        return Math.min(
                (double) arrivals.stream().filter(concerned(from, to)).count(),
                incident.orderCapacity(from) * (to - from));
    }

    private double percentOfBest(int from, int to) {
        return 100 * count(concerned(from, to)) / best(from, to);
    }

    private double median(int from, int to) {
        Samples latencies = new Samples();
        answers.stream()
                .filter(answer -> concerned(from, to).test(answer.request()))
                .forEach(answer -> latencies.add((long) (answer.latency() * 1e9)));
        return latencies.percentileMillis(50);
    }
}
