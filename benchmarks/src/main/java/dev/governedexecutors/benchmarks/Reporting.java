package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.context.ConfigurableApplicationContext;

/** What it costs to look at the pools over HTTP: in time, and in the throughput of a pool that only computes. */
final class Reporting {
    private static final int ROUNDS = 41;
    private static final long ROUND_MILLIS = 300;

    private final String base;

    private Reporting(ConfigurableApplicationContext context) {
        this.base = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
    }

    static String run() throws Exception {
        Table table = new Table(List.of("Pools", "List, ms", "Detail, ms", "Scrape, ms"));
        String polling = "";
        // The largest first, which warms the code up for the others.
        for (int pools : new int[] {1_000, 100, 10}) {
            try (ConfigurableApplicationContext context = Application.serve(Application.pools(pools))) {
                List<GovernedExecutor> all =
                        context.getBean(GovernedExecutors.class).pools();
                for (GovernedExecutor pool : all) {
                    Batch.run(pool, 1);
                }
                Reporting client = new Reporting(context);
                double detail = client.medianMillis("executors/" + all.get(0).name(), pools == 1_000 ? 20_000 : 300);
                table.add(List.of(
                        figure(pools, 0),
                        figure(client.medianMillis("executors", 450), 1),
                        figure(detail, 1),
                        figure(client.medianMillis("prometheus", 15), 1)));
                polling = pools == 1_000 ? client.costOfPolling(all.get(0)) : polling;
            }
        }
        return table.markdown() + "\n" + polling;
    }

    private void get(String path) {
        try (InputStream body = URI.create(base + path).toURL().openStream()) {
            body.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of the last third; the rest is warm-up. */
    private double medianMillis(String path, int requests) {
        double[] millis = new double[requests];
        for (int i = 0; i < requests; i++) {
            long start = System.nanoTime();
            get(path);
            millis[i] = (double) (System.nanoTime() - start) / 1e6;
        }
        return median(Arrays.copyOfRange(millis, 2 * requests / 3, requests));
    }

    /** Each round with polling is compared with the mean of the rounds without it on either side. */
    private String costOfPolling(GovernedExecutor pool) throws InterruptedException {
        pool.reconfigure(settings ->
                settings.maxSize(Runtime.getRuntime().availableProcessors()).queueCapacity(4_096));
        ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
        try {
            double[] lost = new double[2 * ROUNDS];
            double before = throughput(pool);
            for (int round = 0; round < lost.length; round++) {
                Future<?> polling = poller.scheduleAtFixedRate(() -> get("executors"), 50, 100, MILLISECONDS);
                double polled = throughput(pool);
                if (!polling.cancel(false)) {
                    throw new IllegalStateException("A request for the list failed.");
                }
                double after = throughput(pool);
                lost[round] = 100 * (1 - 2 * polled / (before + after));
                before = after;
            }
            // In the first half, the compiler is still at work on the same cores.
            double[] warm = Arrays.stream(lost).skip(ROUNDS).sorted().toArray();
            return "Listing 1,000 pools ten times a second costs a pool that keeps every core busy "
                    + figure(median(warm), 1) + "% of its throughput (quartiles " + figure(warm[ROUNDS / 4], 1)
                    + "% and " + figure(warm[3 * ROUNDS / 4], 1) + "%). The client runs on the same cores.\n";
        } finally {
            poller.shutdownNow();
        }
    }

    private static double throughput(GovernedExecutor pool) throws InterruptedException {
        long start = System.nanoTime();
        long batches = 0;
        for (; System.nanoTime() - start < MILLISECONDS.toNanos(ROUND_MILLIS); batches++) {
            // A batch must far outlast a request, or one worker that the request displaces holds up every core.
            Batch.run(pool, 4_000, 10_000);
        }
        return (double) batches / (double) (System.nanoTime() - start);
    }

    private static double median(double[] values) {
        return Jmh.Score.of(values).median();
    }
}
