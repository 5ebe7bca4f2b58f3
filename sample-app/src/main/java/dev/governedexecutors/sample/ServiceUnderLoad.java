package dev.governedexecutors.sample;

import dev.governedexecutors.GovernedExecutor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** The report service on a free loopback port, and a client of it. */
final class ServiceUnderLoad implements AutoCloseable {
    /** The status of a request that ended without a response. */
    private static final int NO_RESPONSE = -1;

    private static final String BOOT_DEFAULT = "bootDefault";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;
    private final String base;

    private ServiceUnderLoad(ApplicationContextInitializer<GenericApplicationContext> changes) {
        context = new SpringApplicationBuilder(ReportApplication.class)
                .initializers(changes)
                .run("--server.port=0", "--server.shutdown=immediate", "--spring.main.banner-mode=off");
        base = context.getEnvironment().resolvePlaceholders("http://${server.address}:${local.server.port}");
    }

    static ServiceUnderLoad governed() {
        return new ServiceUnderLoad(unchanged -> {});
    }

    /** Only the reports move, to a pool from Boot's own builder: 8 threads and a queue without a bound. */
    static ServiceUnderLoad onBootsDefaultExecutor() {
        return new ServiceUnderLoad(context -> {
            context.registerBean(
                    BOOT_DEFAULT,
                    ThreadPoolTaskExecutor.class,
                    () -> context.getBean(ThreadPoolTaskExecutorBuilder.class).build());
            context.registerBean(ReportsOnBootsDefault.class, definition -> definition.setPrimary(true));
        });
    }

    /** Completes with the response's status. */
    CompletableFuture<Integer> requestReport(long account) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + "/accounts/" + account + "/reports"))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .thenApply(HttpResponse::statusCode)
                .exceptionally(failure -> NO_RESPONSE);
    }

    /** Asks for reports, with enough in flight to keep every thread busy. Returns how many were served a second. */
    @SuppressWarnings("FutureReturnValueIgnored") // The permits await them.
    double saturate(int reports) throws InterruptedException {
        int clients = 2
                * context.getBean("reports", GovernedExecutor.class).snapshot().limit();
        Semaphore idle = new Semaphore(clients);
        AtomicInteger served = new AtomicInteger();
        long start = System.nanoTime();
        for (int account = 0; account < reports; account++) {
            idle.acquire();
            requestReport(account).thenAccept(status -> {
                served.addAndGet(status == 200 ? 1 : 0);
                idle.release();
            });
        }
        idle.acquire(clients);
        if (served.get() == 0) {
            throw new IllegalStateException("The service answered none of " + reports + " requests with a report.");
        }
        return served.get() * 1e9 / (System.nanoTime() - start);
    }

    void slowDownstream(int times) {
        Downstream downstream = context.getBean(Downstream.class);
        downstream.setLatency(downstream.latency().multipliedBy(times));
    }

    @Override
    public void close() {
        // Working off an unbounded backlog would take minutes.
        if (context.containsBean(BOOT_DEFAULT)) {
            context.getBean(BOOT_DEFAULT, ThreadPoolTaskExecutor.class)
                    .getThreadPoolExecutor()
                    .shutdownNow();
        }
        context.close();
    }

    static class ReportsOnBootsDefault extends ReportService {
        ReportsOnBootsDefault(Downstream downstream, ReportStore store) {
            super(downstream, store);
        }

        @Async(BOOT_DEFAULT)
        @Override
        CompletableFuture<Report> generate(long account) throws InterruptedException {
            return super.generate(account);
        }
    }
}
