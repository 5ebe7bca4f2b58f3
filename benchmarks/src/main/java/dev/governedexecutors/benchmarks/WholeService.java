package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The service suite: every incident, on platform and on virtual threads, as a table and a chart each. */
final class WholeService {
    private final Overload.Options options;
    private double mostCores;
    private double mostLateness;

    private WholeService(Overload.Options options) {
        this.options = options;
    }

    static String run(Overload.Options options) throws Exception {
        if (Runtime.version().feature() < 21) {
            return "This was not measured: it needs Java 21.\n";
        }
        System.out.println("Warming up");
        new ServiceRun(Incident.MIXED_PRIORITIES, true).run(List.of(ServiceContender.GOVERNED));
        new ServiceRun(Incident.SLOW_DEPENDENCY, false).run(List.of(ServiceContender.values()));
        WholeService suite = new WholeService(options);
        StringBuilder text = new StringBuilder();
        for (Incident incident : Incident.values()) {
            text.append(suite.report(incident));
        }
        return text
                + String.format(
                        Locale.ROOT,
                        "The services ran %s. At most, a run used %.2f cores, and its clients were %.1f ms late at p99.\n",
                        options.oneAtATime() ? "one at a time" : "two to six at a time",
                        suite.mostCores,
                        suite.mostLateness);
    }

    private String report(Incident incident) throws Exception {
        Table table = new Table(Stream.concat(Stream.of("Threads", "Guard"), Answers.headings(incident).stream())
                .toList());
        TimeChart chart = new TimeChart(
                incident.label + ": " + incident.charted.toLowerCase(Locale.ROOT) + " within 1 s, each second",
                Incident.BEGINS,
                incident.ends);
        for (String threads : List.of("Platform", "Virtual")) {
            System.out.println(incident.label + ", " + threads.toLowerCase(Locale.ROOT) + " threads");
            for (List<ServiceContender> heat : options.heats(List.of(ServiceContender.values()), incident.together)) {
                ServiceRun.Result result = new ServiceRun(incident, threads.equals("Virtual")).run(heat);
                mostCores = Math.max(mostCores, result.cores());
                mostLateness = Math.max(mostLateness, result.lateness());
                result.answers().forEach((contender, answers) -> {
                    List<String> row = new ArrayList<>(List.of(threads, contender.label));
                    answers.figures().forEach(value -> row.add(figure(value, 1)));
                    table.add(row);
                    chart.add(
                            threads + " threads",
                            new TimeChart.Series(
                                    contender.label.replace("`", ""),
                                    answers.eachSecond(),
                                    answers.bestEachSecond(),
                                    contender == ServiceContender.GOVERNED));
                });
            }
        }
        String file = incident.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".svg";
        Files.writeString(options.docs().resolve(file), chart.svg());
        return String.format(
                "### %s\n\n![%s over time, for each guard](%s)\n\n%s\n",
                incident.label, incident.charted, file, table.markdown());
    }
}
