package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;

/** The manual's recipes for the JDK's classes and Spring's events. */
class IntegrationsTest {
    private final ApplicationContextRunner runner = application(
            "pools.reports.max-size=1",
            "pools.reports.queue-capacity=0",
            "pools.mail.max-size=1",
            "pools.mail.queue-capacity=0",
            "pools.http.max-size=1",
            "pools.http.queue-capacity=0",
            "pools.http.rejection-policy=caller-runs");

    private static String render() {
        return Thread.currentThread().getName();
    }

    private static String send(String report) {
        return report + " " + render();
    }

    private static CompletableFuture<String> chain(GovernedTaskExecutor reports, GovernedTaskExecutor mail) {
        return reports.submit(() -> render()).thenApplyAsync(report -> send(report), mail);
    }

    @Test
    void aChainThrowsItsFirstRefusalAndFailsWithALaterOne() {
        runner.run(context -> {
            GovernedTaskExecutor reports = pool(context, "reports");
            GovernedTaskExecutor mail = pool(context, "mail");
            assertThat(chain(reports, mail).get()).isEqualTo("reports-1 mail-1");
            assertThat(tasks(mail).succeeded()).isOne();

            CountDownLatch releaseMail = hold(mail);
            assertThatThrownBy(chain(reports, mail)::get).hasCauseInstanceOf(TaskRejectedException.class);
            CountDownLatch releaseReports = hold(reports);
            assertThatThrownBy(() -> chain(reports, mail)).isInstanceOf(TaskRejectedException.class);
            releaseMail.countDown();
            releaseReports.countDown();
        });
    }

    record OrderPlaced(CompletableFuture<String> receipt) {}

    static class Receipts {
        @Async("mail")
        @EventListener
        public void on(OrderPlaced order) {
            order.receipt().complete(render());
        }
    }

    @Test
    void anAsyncListenerRunsInItsPoolAndItsRefusalReachesThePublisher() {
        runner.withUserConfiguration(Wiring.PlainAsync.class, Receipts.class).run(context -> {
            OrderPlaced order = new OrderPlaced(new CompletableFuture<>());
            context.publishEvent(order);
            assertThat(order.receipt().get()).startsWith("mail-");
            assertThat(tasks(pool(context, "mail")).succeeded()).isOne();

            CountDownLatch release = hold(pool(context, "mail"));
            assertThatThrownBy(() -> context.publishEvent(order)).isInstanceOf(TaskRejectedException.class);
            release.countDown();
        });
    }

    @Test
    void anHttpClientSurvivesAFullPoolUnderCallerRuns() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        HttpRequest request = HttpRequest.newBuilder(new URI(
                        "http",
                        null,
                        server.getAddress().getHostString(),
                        server.getAddress().getPort(),
                        "/",
                        null,
                        null))
                .build();
        try {
            runner.run(context -> {
                GovernedTaskExecutor http = pool(context, "http");
                HttpClient client = HttpClient.newBuilder().executor(http).build();

                CountDownLatch release = hold(http);
                assertThat(client.sendAsync(request, BodyHandlers.discarding())
                                .get()
                                .statusCode())
                        .isEqualTo(204);
                release.countDown();
                assertThat(tasks(http).callerRan()).isPositive();
                assertThat(client.sendAsync(request, BodyHandlers.discarding())
                                .get()
                                .statusCode())
                        .isEqualTo(204);
                assertThat(tasks(http).succeeded()).isGreaterThan(1);

                CountDownLatch releaseAborting = hold(pool(context, "mail"));
                HttpClient refused =
                        HttpClient.newBuilder().executor(pool(context, "mail")).build();
                assertThatThrownBy(() -> refused.sendAsync(request, BodyHandlers.discarding())
                                .get())
                        .hasStackTraceContaining("Pool 'mail' refused");
                releaseAborting.countDown();
            });
        } finally {
            server.stop(0);
        }
    }
}
