package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Contender.GOVERNED;
import static dev.governedexecutors.benchmarks.Table.figure;

import dev.governedexecutors.benchmarks.Contender.Role;
import dev.governedexecutors.benchmarks.Jmh.Score;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Our pool beside its peers, shape by shape. */
final class Speed {
    private static final List<Contender> ALL = List.of(Contender.values());
    private static final List<Contender> USUAL = ALL.stream()
            .filter(each -> each.role == Role.INSTRUMENTED
                    || List.of(GOVERNED, Contender.JDK_ARRAY, Contender.JDK_LINKED)
                            .contains(each))
            .toList();

    private final Table table = new Table(List.of(
            "Shape", "Unit", "Governed", "Best instrumented peer", "Our lead", "Best bare JDK pool", "Our lead"));
    private final BarChart chart = new BarChart("Bursts of empty tasks, millions a second");

    private Speed() {}

    static String run(Path docs) throws Exception {
        Speed speed = new Speed();
        speed.measure();
        Files.writeString(docs.resolve("dispatch.svg"), speed.chart.svg());
        return speed.table.markdown() + "\n![Every pool in both bursts](dispatch.svg)\n";
    }

    private void measure() throws Exception {
        charted("`execute`, 1 producer to 2 threads", "execute1to2");
        charted("`execute`, 4 producers to 32 threads", "execute4to32");
        rate("`submit`, 1 producer to 2 threads", varying("submit1to2", USUAL));
        rate("`submit`, 4 producers to 32 threads", varying("submit4to32", USUAL));
        rate("Fan-out, 8 producers to 32 threads", dispatch("fanOut", USUAL));
        rate("Three MDC entries, the bean", throughSpring("bean", 3));
        rate("Three MDC entries, `@Async`", throughSpring("async", 3));
        rate("Forty MDC entries, the bean", throughSpring("bean", 40));
        cost("Round trip", "µs", 1, times(varying("roundTrip", USUAL), 1));
        cost("Trickle", "% of a core", 1, Trickle.measure(USUAL));
        Map<Contender, Score> thrown = times(new Jmh(Refusing.class, "thrown").over("contender", USUAL), 1_000);
        cost("Refusal, thrown", "ns", 0, thrown);
        thrown.putAll(times(new Jmh(Refusing.class, "tryExecute").over("contender", List.of(GOVERNED)), 1_000));
        cost("Refusal, `tryExecute` against their exception", "ns", 0, thrown);
    }

    private static Map<Contender, Score> throughSpring(String way, int entries) throws Exception {
        return new Jmh(ThroughSpring.class, way)
                .with("size", Integer.toString(entries))
                .over("contender", List.of(GOVERNED, Contender.SPRING_TIMED));
    }

    private static Map<Contender, Score> dispatch(String shape, List<Contender> contenders) throws Exception {
        return new Jmh(Dispatch.class, shape).over("contender", contenders);
    }

    private static Map<Contender, Score> varying(String shape, List<Contender> contenders) throws Exception {
        return new Jmh(Dispatch.class, shape).forks(3).over("contender", contenders);
    }

    private static Map<Contender, Score> times(Map<Contender, Score> rates, double perMicrosecond) {
        rates.replaceAll((contender, score) -> score.asTime(perMicrosecond));
        return rates;
    }

    private void charted(String shape, String benchmark) throws Exception {
        Map<Contender, Score> scores = varying(benchmark, USUAL);
        scores.putAll(dispatch(
                benchmark, ALL.stream().filter(each -> !USUAL.contains(each)).toList()));
        rate(shape, scores);
        new EnumMap<>(scores)
                .forEach((contender, score) -> chart.add(
                        shape.replace("`", ""),
                        new BarChart.Bar(
                                contender.label(),
                                score.median(),
                                figure(score.median(), 1),
                                contender.role == Role.OURS)));
    }

    private void rate(String shape, Map<Contender, Score> scores) {
        row(shape, "million a second", 2, scores, 1);
    }

    private void cost(String shape, String unit, int decimals, Map<Contender, Score> scores) {
        row(shape, unit, decimals, scores, -1);
    }

    /** @param better 1 if more is better, and -1 if less is */
    private void row(String shape, String unit, int decimals, Map<Contender, Score> scores, int better) {
        Score ours = scores.getOrDefault(GOVERNED, Score.of(Double.NaN));
        Stream<String> peers = Stream.of(Role.INSTRUMENTED, Role.BARE)
                .flatMap(role -> scores.entrySet().stream()
                        .filter(entry -> entry.getKey().role == role && USUAL.contains(entry.getKey()))
                        .max(Comparator.comparingDouble(
                                entry -> better * entry.getValue().median()))
                        .map(best -> Stream.of(
                                best.getValue().text(decimals) + ", "
                                        + best.getKey().label(),
                                figure(Math.pow(ours.median() / best.getValue().median(), better), 2) + "x"))
                        .orElse(Stream.of("-", "-")));
        List<String> cells = Stream.concat(Stream.of(shape, unit, ours.text(decimals)), peers)
                .toList();
        System.err.println(cells);
        table.add(cells);
    }
}
