package dev.governedexecutors.benchmarks;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs one JMH benchmark, in a JVM of its own for each value of a parameter. */
final class Jmh {
    private final ChainedOptionsBuilder options;

    /** The median of the iterations, and the lowest and highest. */
    record Score(double median, double least, double most) {
        static Score of(double... values) {
            double[] sorted = Arrays.stream(values).sorted().toArray();
            return new Score(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
        }

        /** From operations a microsecond to the time of one, in units of which a microsecond has that many. */
        Score asTime(double perMicrosecond) {
            return new Score(perMicrosecond / median, perMicrosecond / most, perMicrosecond / least);
        }

        String text(int decimals) {
            return Table.figure(median, decimals) + " (" + Table.figure(least, decimals) + "–"
                    + Table.figure(most, decimals) + ")";
        }
    }

    Jmh(Class<?> benchmarks, String method) {
        System.err.println(benchmarks.getSimpleName() + "." + method);
        options = new OptionsBuilder()
                .include(Pattern.quote(benchmarks.getName() + "." + method) + "$")
                .jvmArgsAppend(
                        Runtime.version().feature() >= 24
                                ? new String[] {"--sun-misc-unsafe-memory-access=allow"}
                                : new String[0])
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** Pools the iterations of that many JVMs, for shapes whose speed differs from one to the next. */
    Jmh forks(int count) {
        options.forks(count);
        return this;
    }

    Jmh with(String parameter, String value) {
        options.param(parameter, value);
        return this;
    }

    <E extends Enum<E>> Map<E, Score> over(String parameter, Collection<E> values) throws RunnerException {
        options.param(parameter, values.stream().map(Enum::name).toArray(String[]::new));
        Collection<RunResult> runs = new Runner(options.build()).run();
        Map<E, Score> scores = new LinkedHashMap<>();
        for (E value : values) {
            Statistics iterations = runs.stream()
                    .filter(run -> run.getParams().getParam(parameter).equals(value.name()))
                    .findFirst()
                    .orElseThrow()
                    .getPrimaryResult()
                    .getStatistics();
            scores.put(value, new Score(iterations.getPercentile(50), iterations.getMin(), iterations.getMax()));
        }
        return scores;
    }
}
