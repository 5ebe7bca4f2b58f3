package dev.governedexecutors.sample;

import static dev.governedexecutors.sample.SampleClient.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.docker.NeedsDocker;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@NeedsDocker
@ExtendWith(OutputCaptureExtension.class)
class FrozenDatabaseTest {
    /** More than the pool has threads, so that some wait in its queue. */
    private static final int REMINDERS = 20;

    private final List<CompletableFuture<Integer>> replies = new ArrayList<>();

    @Test
    void reportsAreShedWhileTheOtherPoolsKeepTheirWorkAndAllRecovers(CapturedOutput output) throws Exception {
        try (Postgres database = new Postgres();
                ConfigurableApplicationContext context = SpringApplication.run(
                        ReportApplication.class, database.serviceArguments().toArray(String[]::new))) {
            SampleClient service =
                    new SampleClient(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
            GovernedExecutor reports = context.getBean("reports", GovernedExecutor.class);
            service.ok("POST", "/accounts/1/reports");
            askForReport(service);

            database.whileFrozen(() -> {
                // Ten a second, a fifth of what the service serves when it is well.
                await().atMost(PATIENCE).pollInterval(Duration.ofMillis(100)).until(() -> {
                    askForReport(service);
                    return reports.snapshot().tasks().rejected() > 0;
                });
                for (int i = 0; i < REMINDERS; i++) {
                    assertThat(status(service, "/accounts/3/reminders").join()).isEqualTo(202);
                }
                // The outage has now lasted longer than anyone waits for a connection.
                await().atMost(PATIENCE)
                        .until(() -> output.getOut().contains("Trying again")
                                && reports.snapshot().tasks().failed() > 0);
                assertThat(service.get("/actuator/executors")).contains("reports");
            });

            List<Integer> statuses =
                    replies.stream().map(CompletableFuture::join).toList();
            assertThat(statuses).contains(503).isSubsetOf(200, 503);
            await().atMost(PATIENCE)
                    .until(() -> status(service, "/accounts/4/reports").join() == 200);
            for (String pool : List.of("reports", "notifications", "audit")) {
                assertThat(context.getBean(pool, GovernedExecutor.class).awaitIdle(PATIENCE))
                        .isTrue();
            }
            long served = statuses.stream().filter(status -> status == 200).count();
            assertThat(database.rows("report", 2)).isEqualTo(served);
            assertThat(database.rows("notification", 2)).isEqualTo(served);
            assertThat(database.rows("audit_entry", 2)).isEqualTo(statuses.size());
            assertThat(database.rows("notification", 3)).isEqualTo(REMINDERS);
            assertThat(database.rows("audit_entry", 3)).isEqualTo(REMINDERS);
        }
    }

    private void askForReport(SampleClient service) {
        replies.add(status(service, "/accounts/2/reports"));
    }

    private static CompletableFuture<Integer> status(SampleClient service, String path) {
        return service.send("POST", path).thenApply(HttpResponse::statusCode);
    }
}
