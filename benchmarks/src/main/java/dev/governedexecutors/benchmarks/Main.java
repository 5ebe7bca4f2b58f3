package dev.governedexecutors.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the suites that the arguments name, and writes each one's results into the manual. */
public final class Main {
    private static final String USAGE = """
            Usage: java -jar benchmarks/target/benchmarks.jar <suite>... [--docs=docs]

              all          every suite below, in about an hour
              speed        bursts, fan-out, round trip, trickle and refusal, beside the peers
              worst-case   a flood beside another pool's schedule, and busy virtual callers (on Java 21+)
              calls        blocking calls, annotated methods and request rules, beside the peers
              features     each setting, view, kind and policy, and cancelled timeouts
              workloads    virtual threads (on Java 21+), keys and tenants
              overload     five overloads, beside the peers; takes --one-at-a-time and --seconds=5
              service      four incidents over HTTP, beside the peers (on Java 21+); takes --one-at-a-time
              memory       allocation for a task, and an idle pool's heap
              queues       cancel, expiry and dispatch, with up to a million waiting
              reporting    the endpoint and a scrape, with 10 to 1,000 pools
              start-up     with 10 to 1,000 pools

            Or: jmh [arguments], to hand them to JMH and write nothing.
            """;

    private static final List<String> SUITES = List.of(
            "speed",
            "worst-case",
            "calls",
            "features",
            "workloads",
            "overload",
            "service",
            "memory",
            "queues",
            "reporting",
            "start-up");

    private Main() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0 && args[0].equals("jmh")) {
            org.openjdk.jmh.Main.main(Arrays.copyOfRange(args, 1, args.length));
            return;
        }
        try {
            List<String> named =
                    Stream.of(args).filter(arg -> !arg.startsWith("--")).toList();
            List<String> suites = named.equals(List.of("all")) ? SUITES : named;
            if (suites.isEmpty() || !SUITES.containsAll(suites)) {
                throw new UsageException("Name suites from the list below.");
            }
            Overload.Options options = Overload.Options.parse(
                    Stream.of(args).filter(arg -> arg.startsWith("--")).toList());
            for (String suite : suites) {
                publish(suite, run(suite, options), options.docs());
            }
        } catch (UsageException e) {
            System.err.println(e.getMessage() + "\n\n" + USAGE);
            System.exit(2);
        }
    }

    private static String run(String suite, Overload.Options options) throws Exception {
        return switch (suite) {
            case "speed" -> Speed.run(options.docs());
            case "worst-case" -> WorstCase.run();
            case "calls" -> Calls.run();
            case "features" -> features();
            case "workloads" -> Workloads.run();
            case "overload" -> Overload.run(options);
            case "service" -> WholeService.run(options);
            case "memory" -> Footprint.run();
            case "queues" -> DeepQueues.run();
            case "reporting" -> Reporting.run();
            default -> StartUp.run();
        };
    }

    private static String features() throws Exception {
        List<Feature> features =
                Stream.of(Feature.values()).filter(Feature::isAvailable).toList();
        List<Map<Feature, Jmh.Score>> shapes = new ArrayList<>();
        for (String shape : List.of("3:0", "11:2000")) {
            shapes.add(new Jmh(Features.class, "burst")
                    .forks(3)
                    .with("shape", shape)
                    .over("feature", features));
        }
        Table table = new Table(
                List.of("Million submissions a second", "Empty tasks, 3 threads", "Tasks of a few µs, 11 threads"));
        for (Feature feature : features) {
            table.add(Stream.concat(
                            Stream.of(feature.name().toLowerCase(Locale.ROOT).replace('_', ' ')),
                            shapes.stream()
                                    .flatMap(scores -> Stream.ofNullable(scores.get(feature)))
                                    .map(score -> score.text(2)))
                    .toList());
        }
        return table.markdown() + "\n" + Timeouts.table();
    }

    private static void publish(String suite, String results, Path docs) throws Exception {
        String text = String.format(
                Locale.ROOT,
                "%s\nMeasured on %d %s cores and Java %d.\n",
                results,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version().feature());
        System.out.println(text);
        new MarkedSection(docs.resolve("performance.md"), suite).write(suite, text);
    }
}
