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

/** What it costs to look at the pools over HTTP: in time, and in the throughput of a pool that keeps both cores busy. */
final class Reporting {
    private static final int ROUNDS = 9;
    private static final long ROUND_MILLIS = 500;

    private final String base;

    private Reporting(ConfigurableApplicationContext context) {
        this.base = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
    }

    static String run() throws Exception {
        Table table = new Table(
                List.of("Pools", "List, ms", "Detail, ms", "Scrape, ms", "Throughput lost to 10 lists a second, %"));
        // The largest first, which warms the code up for the others.
        for (int pools : new int[] {1_000, 100, 10}) {
            try (ConfigurableApplicationContext context = Application.serve(Application.pools(pools))) {
                List<GovernedExecutor> all =
                        context.getBean(GovernedExecutors.class).pools();
                for (GovernedExecutor pool : all) {
                    Batch.run(pool, 1);
                }
                Reporting client = new Reporting(context);
                all.get(0).reconfigure(settings -> settings.maxSize(2).queueCapacity(4_096));
                table.add(List.of(
                        figure(pools, 0),
                        figure(client.medianMillis("executors", 150), 1),
                        figure(client.medianMillis("executors/" + all.get(0).name(), 100), 1),
                        figure(client.medianMillis("prometheus", 15), 1),
                        figure(100 * client.costOfPolling(all.get(0)), 1)));
            }
        }
        return table.markdown();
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

    private double costOfPolling(GovernedExecutor pool) throws InterruptedException {
        ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
        try {
            throughput(pool);
            double[] lost = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                double alone = throughput(pool);
                Future<?> polling = poller.scheduleAtFixedRate(() -> get("executors"), 20, 100, MILLISECONDS);
                lost[round] = 1 - throughput(pool) / alone;
                if (!polling.cancel(false)) {
                    throw new IllegalStateException("A request for the list failed.");
                }
            }
            return median(lost);
        } finally {
            poller.shutdownNow();
        }
    }

    private static double throughput(GovernedExecutor pool) throws InterruptedException {
        long start = System.nanoTime();
        long batches = 0;
        for (; System.nanoTime() - start < MILLISECONDS.toNanos(ROUND_MILLIS); batches++) {
            Batch.run(pool, 1_000, 500);
        }
        return (double) batches / (double) (System.nanoTime() - start);
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
