package dev.governedexecutors.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.governedexecutors.benchmarks.Jmh.Score;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The suite for calls: through core, through the annotation and over HTTP. */
final class Calls {
    private Calls() {}

    static String run() throws Exception {
        return core() + "\n" + annotations() + "\n" + requests() + "\nA `call` that finds a free slot allocates "
                + Table.figure(bytesPerCall(), 0) + " bytes.\n";
    }

    private static String core() throws Exception {
        List<Map<Guard, Score>> shapes = new ArrayList<>();
        for (String shape : List.of("oneCaller", "eightCallers", "waiting")) {
            boolean possible = !shape.equals("waiting") || Runtime.version().feature() >= 21;
            shapes.add(possible ? new Jmh(GuardedCalls.class, shape).over("guard", List.of(Guard.values())) : Map.of());
        }
        Table table = new Table(List.of("Million calls a second", "One caller", "Eight callers", "1,000 waiting on 8"));
        for (Guard guard : Guard.values()) {
            table.add(Stream.concat(Stream.of(guard.label()), shapes.stream().map(scores -> text(scores, guard)))
                    .toList());
        }
        return table.markdown();
    }

    private static String annotations() throws Exception {
        Map<Guard, Score> scores = new Jmh(AnnotatedCalls.class, "oneCaller")
                .over("guard", List.of(Guard.GOVERNED, Guard.RESILIENCE4J, Guard.SPRING));
        Table table = new Table(List.of("Million calls a second", "One caller"));
        table.add(List.of("`@Governed`", text(scores, Guard.GOVERNED)));
        table.add(List.of("Resilience4j `@Bulkhead`, timed", text(scores, Guard.RESILIENCE4J)));
        table.add(List.of("`@ConcurrencyLimit`, timed", text(scores, Guard.SPRING)));
        return table.markdown();
    }

    private static String requests() throws Exception {
        Table table = new Table(List.of("µs a request", "No rules", "The last of five rules"));
        for (String way : List.of("filters", "http")) {
            Map<LimitedRequests.Rules, Score> scores =
                    new Jmh(LimitedRequests.class, way).over("rules", List.of(LimitedRequests.Rules.values()));
            table.add(Stream.concat(
                            Stream.of(way.equals("http") ? "Over HTTP, on loopback" : "The filters alone"),
                            scores.values().stream()
                                    .map(score -> score.asTime(1).text(2)))
                    .toList());
        }
        return table.markdown();
    }

    private static String text(Map<Guard, Score> scores, Guard guard) {
        Score score = scores.get(guard);
        return score == null ? "-" : score.text(2);
    }

    private static double bytesPerCall() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        Executor limited = Guard.GOVERNED.start(64);
        int calls = 5_000_000;
        long before = 0;
        for (int i = -calls; i < calls; i++) {
            before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
            limited.execute(() -> {});
        }
        return (double) (threads.getCurrentThreadAllocatedBytes() - before) / calls;
    }
}
