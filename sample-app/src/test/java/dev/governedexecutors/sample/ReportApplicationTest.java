package dev.governedexecutors.sample;

import static dev.governedexecutors.sample.SampleClient.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/** The service over real HTTP, with its time limits raised so that counts are exact. Each test has an account of its own. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "spring.mvc.async.request-timeout=2m",
            "executors.pools.reports.max-wait=1h",
            "executors.pools.reports.deadline=1h",
            "executors.pools.reports.run-timeout=2m"
        })
@ExtendWith(OutputCaptureExtension.class)
class ReportApplicationTest {
    @LocalServerPort
    int port;

    @Autowired
    GatedDownstream downstream;

    @Autowired
    GovernedExecutors executors;

    @Autowired
    JdbcClient jdbc;

    @AfterEach
    void comeToRest() throws InterruptedException {
        downstream.gate.countDown();
        // Reports come first, since they hand work to the others.
        for (String name : List.of("reports", "notifications", "audit", "quotes", "charts")) {
            GovernedExecutor pool = executors.find(name).orElseThrow();
            assertThat(pool.awaitIdle(PATIENCE)).as(name + " is idle").isTrue();
        }
    }

    @Test
    void aReportIsServedStoredAnnouncedAndAudited() throws InterruptedException {
        HttpResponse<String> response = post("/accounts/1/reports").join();
        comeToRest();

        assertThat(response.statusCode()).isEqualTo(200);
        Map<String, Integer> report = JsonPath.read(response.body(), "$");
        assertThat(report.get("valueAtRisk")).isStrictlyBetween(0, report.get("holdings"));
        assertThat(list("/accounts/1/reports", "$")).containsExactly(report);
        assertThat(list("/accounts/1/notifications", "$")).containsExactly("Report " + report.get("id") + " is ready.");
        assertThat(list("/accounts/1/audit", "$[*].action")).containsExactly("report");
    }

    @Test
    void aFloodOfReportsIsRefusedWhileNotificationsAndAuditLoseNothing() throws InterruptedException {
        int room = 10 + 50;
        int excess = 40;
        int reminders = 30;
        String before = get("/actuator/executors");
        downstream.gate = new CountDownLatch(1);

        List<CompletableFuture<HttpResponse<String>>> flood = post("/accounts/2/reports", room + excess);
        await().atMost(PATIENCE).until(() -> answered(flood).size() == excess);

        assertThat(answered(flood)).allSatisfy(refused -> {
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValueAsLong("Retry-After").orElse(0))
                    .isPositive();
        });
        assertThat(JsonPath.<Map<String, Object>>read(get("/actuator/executors"), "$.pools.reports"))
                .containsEntry("active", 10)
                .containsEntry("queued", 50);

        // With every report still stuck, the other two pools take new work and finish it.
        assertThat(statuses(post("/accounts/2/reminders", reminders))).containsOnly(202);
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(rows("notification", 2)).isEqualTo(reminders);
            assertThat(rows("audit_entry", 2)).isEqualTo(room + excess + reminders);
        });
        assertThat(rows("report", 2)).isZero();

        comeToRest();

        assertThat(statuses(flood)).filteredOn(status -> status == 200).hasSize(room);
        assertThat(rows("report", 2)).isEqualTo(room);
        assertThat(rows("notification", 2)).isEqualTo(room + reminders);
        String after = get("/actuator/executors");
        assertThat(tasksBetween(before, after, "reports"))
                .isEqualTo(Map.of("submitted", room + excess, "succeeded", room, "rejected", excess));
        assertThat(tasksBetween(before, after, "notifications"))
                .isEqualTo(Map.of("submitted", room + reminders, "succeeded", room + reminders));
        assertThat(tasksBetween(before, after, "audit"))
                .isEqualTo(Map.of("submitted", room + excess + reminders, "succeeded", room + excess + reminders));
        assertThat(scraped("executor_rejected_total{name=\"reports\",reason=\"queue-full\"}"))
                .isEqualTo(excess);
    }

    @Test
    void aReportThatIsRolledBackIsNeverAnnounced(
            @Autowired ReportStore store, @Autowired TransactionTemplate inTransaction) throws InterruptedException {
        assertThatThrownBy(() -> inTransaction.executeWithoutResult(transaction -> {
                    store.save(3, 1000, 100);
                    throw new IllegalStateException("roll back");
                }))
                .hasMessage("roll back");
        comeToRest();

        assertThat(rows("report", 3)).isZero();
        assertThat(rows("notification", 3)).isZero();
    }

    @Test
    void theEndpointAndPrometheusShowEveryPool() throws InterruptedException {
        post("/accounts/4/reports").join();
        get("/quotes/ACME");
        get("/charts/ACME");
        comeToRest();

        Map<String, Object> pools = JsonPath.read(get("/actuator/executors"), "$.pools");
        assertThat(pools).containsOnlyKeys("reports", "notifications", "audit", "quotes", "charts");
        for (String name : pools.keySet()) {
            String detail = get("/actuator/executors/" + name);
            assertThat(scraped("executor_pool_max_threads{name=\"" + name + "\"}"))
                    .isEqualTo(JsonPath.<Integer>read(detail, "$.size.max"));
            assertThat(scraped("executor_seconds_count{name=\"" + name + "\"}"))
                    .isPositive()
                    .isEqualTo(JsonPath.<Integer>read(detail, "$.tasks.succeeded"));
        }
    }

    @Test
    void everyUrlThatItPrintsAnswers(CapturedOutput output) {
        List<MatchResult> commands = Pattern.compile("curl (-X POST )?http://127\\.0\\.0\\.1:" + port + "(\\S+)")
                .matcher(output)
                .results()
                .toList();

        assertThat(commands).isNotEmpty().allSatisfy(command -> {
            String method = command.group(1) == null ? "GET" : "POST";
            assertThat(send(method, command.group(2)).join().statusCode()).isEqualTo(200);
        });
    }

    @Test
    void anAccountThatIsNotANumberIsABadRequest() {
        assertThat(post("/accounts/acme/reports").join().statusCode()).isEqualTo(400);
    }

    /** The counts that changed, and by how much. */
    private static Map<String, Integer> tasksBetween(String before, String after, String pool) {
        String path = "$.pools." + pool + ".tasks";
        Map<String, Integer> counts = JsonPath.read(after, path);
        JsonPath.<Map<String, Integer>>read(before, path)
                .forEach((key, count) -> counts.merge(key, -count, Integer::sum));
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    private static List<HttpResponse<String>> answered(List<CompletableFuture<HttpResponse<String>>> requests) {
        return requests.stream()
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .toList();
    }

    private static List<Integer> statuses(List<CompletableFuture<HttpResponse<String>>> requests) {
        return requests.stream().map(request -> request.join().statusCode()).toList();
    }

    private int rows(String table, long account) {
        return jdbc.sql("select count(*) from " + table + " where account = ?")
                .param(account)
                .query(Integer.class)
                .single();
    }

    private Integer scraped(String series) {
        List<String> lines = get("/actuator/prometheus")
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .toList();
        assertThat(lines).as(series).hasSize(1);
        return (int) Double.parseDouble(lines.get(0).substring(series.length()));
    }

    private List<Object> list(String path, String jsonPath) {
        return JsonPath.read(get(path), jsonPath);
    }

    private String get(String path) {
        return new SampleClient(port).get(path);
    }

    private List<CompletableFuture<HttpResponse<String>>> post(String path, int times) {
        return Stream.generate(() -> post(path)).limit(times).toList();
    }

    private CompletableFuture<HttpResponse<String>> post(String path) {
        return send("POST", path);
    }

    private CompletableFuture<HttpResponse<String>> send(String method, String path) {
        return new SampleClient(port).send(method, path);
    }

    /** Answers when its gate is open. */
    static class GatedDownstream extends Downstream {
        volatile CountDownLatch gate = new CountDownLatch(0);

        GatedDownstream() {
            super(Duration.ZERO);
        }

        @Override
        long holdings(long account) throws InterruptedException {
            gate.await();
            return super.holdings(account);
        }
    }

    @TestConfiguration
    static class Gate {
        @Bean
        @Primary
        GatedDownstream gatedDownstream() {
            return new GatedDownstream();
        }
    }
}
