package dev.governedexecutors.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.governedexecutors.benchmarks.Jmh.Score;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** How long an application takes to start, each time in a new JVM. */
final class StartUp {
    private static final int OFF = -1;
    private static final int[] POOLS = {OFF, 0, 10, 100, 1_000};
    private static final int ROUNDS = 11;

    /** One start differs from the next by more than ten pools cost, so their cost takes many more starts to show. */
    private static final int PAIRS = 61;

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
        Table table = new Table(List.of("Pools", "Start-up, ms"));
        for (int i = 0; i < POOLS.length; i++) {
            table.add(List.of(
                    POOLS[i] == OFF ? "`enabled: false`" : Table.figure(POOLS[i], 0),
                    Score.of(millis[i]).text(0)));
        }
        Path archive = Files.createTempDirectory("start-up").resolve("classes.jsa");
        try {
            once(10, "-XX:ArchiveClassesAtExit=" + archive, "-Xlog:disable");
            return table.markdown()
                    + String.format(
                            Locale.ROOT,
                            "\nTen pools add %s to a start with none, and %s with class data sharing. Each is the median of"
                                    + " %d pairs of starts, with its 95%% confidence interval.\n",
                            tenPools(),
                            tenPools("-XX:SharedArchiveFile=" + archive, "-Xshare:on"),
                            PAIRS);
        } finally {
            FileSystemUtils.deleteRecursively(archive.getParent());
        }
    }

    /** Pair by pair, and each first in turn, since the machine drifts. */
    private static String tenPools(String... options) throws IOException {
        double[] added = new double[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            added[pair] = pair % 2 == 0 ? once(10, options) - once(0, options) : -once(0, options) + once(10, options);
        }
        Arrays.sort(added);
        // By ranks, which a few starts that the machine held up do not move: two standard errors are the root of the
        // count.
        int reach = (int) Math.ceil(Math.sqrt(PAIRS));
        int middle = PAIRS / 2;
        return String.format(
                Locale.ROOT, "%.0f ms (%.0f to %.0f)", added[middle], added[middle - reach], added[middle + reach]);
    }

    private static double once(int pools, String... options) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), StartUp.class.getName(), Integer.toString(pools)));
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return Double.parseDouble(new String(child.getInputStream().readAllBytes(), UTF_8));
    }
}
