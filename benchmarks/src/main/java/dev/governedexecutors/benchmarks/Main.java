package dev.governedexecutors.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** Runs the suite that the first argument names. */
public final class Main {
    private static final String USAGE = """
            Usage: java -jar benchmarks/target/benchmarks.jar <suite>

              overload [options]   five overloads beside the peers; writes the table and the chart
                --one-at-a-time    run each pool alone, not side by side
                --seconds=5        of warm-up, and again of measurement
                --docs=docs        the folder of performance.md
              workloads [--docs=]  virtual threads (on Java 21+), keys and tenants; writes the tables
              reporting            the endpoint and a scrape, with 10 to 1,000 pools
              jmh [arguments]      the dispatch and keyed benchmarks; the arguments go to JMH
            """;

    private Main() {}

    public static void main(String[] args) throws Exception {
        List<String> rest = Stream.of(args).skip(1).toList();
        try {
            switch (args.length == 0 ? "" : args[0]) {
                case "overload" -> Overload.run(Overload.Options.parse(rest));
                case "workloads" -> Workloads.run(rest);
                case "reporting" -> System.out.println(Reporting.run());
                case "jmh" -> org.openjdk.jmh.Main.main(rest.toArray(String[]::new));
                default -> throw new UsageException("Name one of the suites below.");
            }
        } catch (UsageException e) {
            System.err.println(e.getMessage() + "\n\n" + USAGE);
            System.exit(2);
        }
    }
}
