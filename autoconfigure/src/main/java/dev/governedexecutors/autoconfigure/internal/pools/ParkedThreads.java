package dev.governedexecutors.autoconfigure.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.spi.Parking;
import dev.governedexecutors.spi.PoolHost;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/**
 * Keeps waiting calls from holding more than half of the server's threads. The pools that have lately had such calls get
 * equal shares of that half.
 */
final class ParkedThreads {
    private static final long LATELY = TimeUnit.SECONDS.toNanos(10);
    private static final List<String> SERVER_THREADS =
            List.of("server.tomcat.threads.max", "server.jetty.threads.max", "server.undertow.threads.worker");

    /** What Boot gives Tomcat and Jetty. */
    private static final int DEFAULT_SERVER_THREADS = 200;

    private final Supplier<Integer> most;
    private final Map<String, Share> shares = new HashMap<>();
    private int total;

    private static final class Share {
        private int parked;
        private long wantedAt;
    }

    ParkedThreads(Environment environment) {
        this.most = SingletonSupplier.of(() -> SERVER_THREADS.stream()
                        .flatMap(key -> Stream.ofNullable(
                                Binder.get(environment).bind(key, Integer.class).orElse(null)))
                        .findFirst()
                        .orElse(DEFAULT_SERVER_THREADS)
                / 2);
    }

    /** See {@link PoolHost#beginParking()}. */
    Parking begin(String pool) {
        // By name, since Java 17 has no method that tells.
        boolean virtual = Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
        return virtual || ServingThread.current() == null ? Parking.FREE : count(pool, most.get(), System.nanoTime());
    }

    private synchronized Parking count(String pool, int limit, long now) {
        shares.values().removeIf(share -> share.parked == 0 && now - share.wantedAt > LATELY);
        Share share = shares.computeIfAbsent(pool, unused -> new Share());
        share.wantedAt = now;
        share.parked++;
        total++;
        return total <= limit && share.parked <= Math.max(1, limit / shares.size())
                ? Parking.WITHIN_SHARE
                : Parking.OVER_SHARE;
    }

    synchronized void end(String pool) {
        requireNonNull(shares.get(pool)).parked--;
        total--;
    }
}
