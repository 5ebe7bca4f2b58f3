package dev.governedexecutors.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.governedexecutors.benchmarks.Jmh.Score;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** How long an application takes to start, each time in a new JVM. */
final class StartUp {
    private static final int OFF = -1;
    private static final int[] POOLS = {OFF, 0, 1, 10, 100, 1_000};
    private static final int ROUNDS = 21;

    private StartUp() {}

    /** The child: starts with that many pools, and prints the milliseconds. */
    public static void main(String[] args) {
        int pools = Integer.parseInt(args[0]);
        String[] properties = pools == OFF ? new String[] {"executors.enabled=false"} : Application.pools(pools);
        long start = System.nanoTime();
        ConfigurableApplicationContext context = Application.start(properties);
        System.out.println((double) (System.nanoTime() - start) / 1e6);
        // Stopping is not what is measured.
        Runtime.getRuntime().halt(context.isActive() ? 0 : 1);
    }

    static String run() throws IOException {
        double[][] millis = new double[POOLS.length][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < POOLS.length; i++) {
                millis[i][round] = once(POOLS[i]);
            }
        }
        Table table = new Table(List.of("Pools", "Start-up, ms", "More than with no pool, ms (quartiles)"));
        for (int i = 0; i < POOLS.length; i++) {
            Score score = Score.of(millis[i]);
            table.add(List.of(
                    POOLS[i] == OFF ? "`enabled: false`" : Table.figure(POOLS[i], 0),
                    score.text(0),
                    POOLS[i] == 0 ? "-" : excess(millis[i], millis[1])));
        }
        return table.markdown();
    }

    /** Round by round, since the machine drifts. */
    private static String excess(double[] millis, double[] base) {
        double[] sorted = IntStream.range(0, ROUNDS)
                .mapToDouble(round -> millis[round] - base[round])
                .sorted()
                .toArray();
        return String.format(
                Locale.ROOT, "%,.0f (%,.0f to %,.0f)", sorted[ROUNDS / 2], sorted[ROUNDS / 4], sorted[3 * ROUNDS / 4]);
    }

    private static double once(int pools) throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        StartUp.class.getName(),
                        Integer.toString(pools))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return Double.parseDouble(new String(child.getInputStream().readAllBytes(), UTF_8));
    }
}
