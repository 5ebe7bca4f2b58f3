package dev.governedexecutors.sample;

import dev.governedexecutors.GovernedExecutor;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The faults that the demo can stage. Each is real work on the service's own pools, which have to notice it unaided. */
@Component
class Troubles {
    private final GovernedExecutor reports;
    private final GovernedExecutor notifications;
    private final GovernedExecutor audit;
    private final Downstream downstream;
    private final Market market;
    private final Archive archive;
    private final Environment environment;

    /** The first four are named after the finding that they cause. */
    enum Kind {
        STARVATION,
        STALLED,
        SLOW_DEPENDENCY,
        SATURATED,
        SLOW_MARKET,
        FULL_SERVER,
        FULL_CONNECTION_POOL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    Troubles(
            @Qualifier("reports") GovernedExecutor reports,
            @Qualifier("notifications") GovernedExecutor notifications,
            @Qualifier("audit") GovernedExecutor audit,
            Downstream downstream,
            Market market,
            Archive archive,
            Environment environment) {
        this.archive = archive;
        this.reports = reports;
        this.notifications = notifications;
        this.audit = audit;
        this.downstream = downstream;
        this.market = market;
        this.environment = environment;
    }

    Trouble begin(Kind kind) {
        return switch (kind) {
            case SATURATED -> () -> lookUp(12);
            case SLOW_DEPENDENCY -> new SlowServices();
            case STALLED -> new ForgottenLock();
            case STARVATION -> new NestedWaits();
            case SLOW_MARKET -> new SlowMarket(market, own("/"));
            // The server has 200 threads, and the database 20 connections.
            case FULL_SERVER -> new SlowArchive(archive, own("/documents/1"), 260);
            case FULL_CONNECTION_POOL -> new SlowArchive(archive, own("/statements/1"), 50);
        };
    }

    private URI own(String path) {
        return URI.create(environment.resolvePlaceholders("http://127.0.0.1:${local.server.port}") + path);
    }

    /** A report's remote calls without its simulation, so that the load costs hardly any CPU. */
    private void lookUp(int accounts) {
        for (int i = 0; i < accounts; i++) {
            long account = i;
            reports.tryExecute(() -> {
                try {
                    downstream.holdings(account);
                    downstream.dailyVolatility(account);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            });
        }
    }

    /** Slow is judged against the pool's own past, so this starts with three seconds at the usual speed. */
    private final class SlowServices implements Trouble {
        private static final int USUAL_TICKS = 30;

        private final Duration usual = downstream.latency();
        private long ticks;

        @Override
        public void tick() {
            if (ticks == USUAL_TICKS) {
                downstream.setLatency(usual.multipliedBy(5));
            }
            lookUp(ticks++ < USUAL_TICKS ? 2 : 1);
        }

        @Override
        public void end() {
            downstream.setLatency(usual);
        }
    }

    /** Every audit worker waits, with no timeout, for something that the pool knows nothing of. */
    private final class ForgottenLock implements Trouble {
        private final CompletableFuture<Boolean> released = new CompletableFuture<>();

        @Override
        public void tick() {
            if (audit.snapshot().queued() == 0) {
                audit.tryExecute(this::waitForTheLock);
            }
        }

        private void waitForTheLock() {
            released.join();
        }

        @Override
        public void end() {
            released.complete(true);
        }
    }

    /** Every notification worker hands a part of its task to its own pool, and waits for it. */
    private final class NestedWaits implements Trouble {
        private CompletableFuture<?> round = CompletableFuture.completedFuture(true);

        @Override
        public void tick() {
            if (round.isDone()) {
                int workers = notifications.snapshot().limit();
                CountDownLatch together = new CountDownLatch(workers);
                round = CompletableFuture.allOf(Stream.generate(() -> notifications.submit(() -> digest(together)))
                        .limit(workers)
                        .toArray(CompletableFuture<?>[]::new));
            }
        }

        private String digest(CountDownLatch together) throws InterruptedException {
            together.countDown();
            return together.await(5, TimeUnit.SECONDS)
                    ? notifications.submit(() -> "Your digest").join()
                    : "No digest";
        }
    }
}
