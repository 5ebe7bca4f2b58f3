package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The overload suite: runs every scenario, then prints and publishes the results. */
final class Overload {
    private static final double MOST_CORES = 0.8;
    private static final double MOST_LATENESS_MILLIS = 10;

    private final Table results =
            new Table(List.of("Scenario", "Pool", "In time, % of best", "p50 ms", "p99 ms", "Refused"));
    private final Table harness =
            new Table(List.of("Scenario", "Cores in use", "Generator lateness, p99 ms", "Oversleep, p50 ms"));
    private final BarChart chart = new BarChart("Results within 1 s, as a share of the best possible");
    private final List<String> disturbed = new ArrayList<>();

    record Options(boolean oneAtATime, Duration window, Path docs) {
        /** The groups of contenders that run together. */
        <T> List<List<T>> heats(List<T> all, int most) {
            int each = oneAtATime ? 1 : most;
            return IntStream.iterate(0, from -> from < all.size(), from -> from + each)
                    .mapToObj(from -> all.subList(from, Math.min(all.size(), from + each)))
                    .toList();
        }

        static Options parse(List<String> arguments) {
            boolean oneAtATime = false;
            Duration window = Duration.ofSeconds(5);
            Path docs = Path.of("docs");
            for (String argument : arguments) {
                String value = argument.substring(argument.indexOf('=') + 1);
                if (argument.equals("--one-at-a-time")) {
                    oneAtATime = true;
                } else if (argument.matches("--seconds=[1-9]\\d{0,2}")) {
                    window = Duration.ofSeconds(Integer.parseInt(value));
                } else if (argument.startsWith("--docs=")) {
                    docs = Path.of(value);
                } else {
                    throw new UsageException("Cannot follow '" + argument + "'.");
                }
            }
            if (!Files.isDirectory(docs)) {
                throw new UsageException("There is no folder " + docs.toAbsolutePath()
                        + ". Run from the project's root, or give --docs.");
            }
            return new Options(oneAtATime, window, docs);
        }
    }

    private Overload() {}

    static String run(Options options) throws Exception {
        List<List<OverloadContender>> heats =
                options.heats(List.of(OverloadContender.values()), OverloadContender.values().length);
        Overload suite = new Overload();
        for (Scenario scenario : Scenario.values()) {
            System.out.println(scenario.description());
            List<OpenLoop.Result> runs = new ArrayList<>();
            for (List<OverloadContender> heat : heats) {
                runs.add(new OpenLoop(scenario, options.window()).run(heat));
            }
            runs.forEach(run -> run.scores().forEach((contender, score) -> suite.addScore(scenario, contender, score)));
            suite.addWorstHarnessFigures(scenario, runs);
        }
        return suite.report(options);
    }

    private void addScore(Scenario scenario, OverloadContender contender, Tally.Score score) {
        results.add(List.of(
                scenario.label,
                contender.label,
                figure(score.percentOfBest(), 1),
                figure(score.p50(), 0),
                figure(score.p99(), 0),
                figure((double) score.refused(), 0)));
        String figure = figure(score.percentOfBest(), 0) + "%, p99 " + figure(score.p99(), 0) + " ms";
        chart.add(
                scenario.description(),
                new BarChart.Bar(contender.label, score.percentOfBest(), figure, contender.ours()));
    }

    private void addWorstHarnessFigures(Scenario scenario, List<OpenLoop.Result> runs) {
        double cores = runs.stream().mapToDouble(OpenLoop.Result::cores).max().orElseThrow();
        double lateness =
                runs.stream().mapToDouble(OpenLoop.Result::latenessP99).max().orElseThrow();
        double oversleep =
                runs.stream().mapToDouble(OpenLoop.Result::oversleepP50).max().orElseThrow();
        harness.add(List.of(scenario.label, figure(cores, 2), figure(lateness, 1), figure(oversleep, 2)));
        if (cores > MOST_CORES || lateness > MOST_LATENESS_MILLIS) {
            disturbed.add(scenario.label);
        }
    }

    private String report(Options options) throws IOException {
        String text = results.markdown()
                + String.format(
                        Locale.ROOT,
                        "\nThe pools ran %s for %2$d s of warm-up and %2$d s measured. The harness itself:\n\n",
                        options.oneAtATime() ? "one at a time" : "side by side",
                        options.window().toSeconds())
                + harness.markdown();
        if (!disturbed.isEmpty()) {
            text += String.format(
                    Locale.ROOT,
                    "\n**Disturbed: %s.** The run used over %.1f cores, or its generator was over %.0f ms late. Repeat it on a quiet machine, or with `--one-at-a-time`.\n",
                    String.join(", ", disturbed),
                    MOST_CORES,
                    MOST_LATENESS_MILLIS);
        }
        Files.writeString(options.docs().resolve("overload.svg"), chart.svg());
        return "![In-time results of each pool in each scenario](overload.svg)\n\n" + text;
    }
}
