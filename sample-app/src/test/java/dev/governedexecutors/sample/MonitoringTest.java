package dev.governedexecutors.sample;

import static dev.governedexecutors.sample.SampleClient.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.governedexecutors.docker.NeedsDocker;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.MountableFile;

/** The manual's alert rules and dashboard, against a real Prometheus that scrapes the service. */
@NeedsDocker
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class MonitoringTest {
    private static final Path FILES = Path.of("../docs/monitoring");
    private static final String[] POOLS = {"reports", "notifications", "audit", "quotes", "charts"};

    private static GenericContainer<?> container;
    private static SampleClient service;
    private static SampleClient prometheus;

    @BeforeAll
    static void startPrometheus(@LocalServerPort int port) {
        String config = """
                global: { scrape_interval: 500ms, evaluation_interval: 500ms }
                rule_files: [alerts.yml]
                scrape_configs:
                  - job_name: reports
                    metrics_path: /actuator/prometheus
                    static_configs:
                      - targets: ["127.0.0.1:8080"]
                """.replace("8080", String.valueOf(port));
        container = new GenericContainer<>("prom/prometheus:v2.42.0");
        // The host's network, because the service listens on loopback only.
        container
                .withNetworkMode("host")
                .withCopyToContainer(Transferable.of(config), "/etc/prometheus/prometheus.yml")
                .withCopyToContainer(
                        MountableFile.forHostPath(FILES.resolve("alerts.yml")), "/etc/prometheus/alerts.yml")
                .withCopyToContainer(
                        MountableFile.forClasspathResource("monitoring/alerts-test.yml"),
                        "/etc/prometheus/alerts-test.yml")
                .withCommand(
                        "--config.file=/etc/prometheus/prometheus.yml",
                        "--storage.tsdb.path=/prometheus",
                        "--web.listen-address=127.0.0.1:0")
                .waitingFor(Wait.forLogMessage(".*Server is ready to receive web requests.*\\s", 1))
                .start();
        String listening = await().until(
                        () -> firstGroups("\"Listening on\" address=127.0.0.1:(\\d+)", container.getLogs()),
                        ports -> !ports.isEmpty())
                .get(0);
        service = new SampleClient(port);
        prometheus = new SampleClient(Integer.parseInt(listening));
    }

    @AfterAll
    static void stopPrometheus() {
        container.stop();
    }

    @Test
    void theRulesAreWellFormed() throws Exception {
        promtool("check rules --lint-fatal /etc/prometheus/alerts.yml");
    }

    @Test
    void eachAlertFiresOnItsTroubleAndOnNothingElse() throws Exception {
        promtool("test rules /etc/prometheus/alerts-test.yml");
    }

    @Test
    void everyDashboardQueryGivesANumberForEveryPool() throws IOException {
        List<String> queries = JsonPath.read(read("dashboard.json"), "$.panels[*].targets[*].expr");

        // A mean is a number only while tasks finish, so each try brings work for each pool.
        await().atMost(PATIENCE).untilAsserted(() -> {
            service.ok("POST", "/accounts/5/reports");
            service.ok("GET", "/quotes/ACME");
            service.ok("GET", "/charts/ACME");
            assertThat(queries).isNotEmpty().allSatisfy(query -> {
                String answer = ask(query);
                assertThat(labels(answer, "name")).as(query).contains(poolsOf(query));
                assertThat(JsonPath.<List<String>>read(answer, "$.data.result[*].value[1]"))
                        .as(query)
                        .doesNotContain("NaN", "+Inf");
            });
        });
    }

    @Test
    void everyDashboardVariableHasValues() throws IOException {
        List<String> queries = JsonPath.read(read("dashboard.json"), "$.templating.list[?(@.type == 'query')].query");

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(queries).isNotEmpty().allSatisfy(query -> {
                    String series =
                            firstGroups("label_values\\((.*), \\w+\\)", query).get(0);
                    String label = firstGroups("(\\w+)\\)$", query).get(0);
                    assertThat(labels(ask(series), label)).as(query).isNotEmpty();
                }));
    }

    /** The unit tests make up their series, so they would not notice a meter that was renamed. */
    @Test
    void everySeriesThatARuleReadsIsScraped() throws IOException {
        List<String> selectors = firstGroups("(executor_\\w+(\\{.*?})?)", read("alerts.yml"));

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(selectors)
                        .isNotEmpty()
                        .allSatisfy(selector -> assertThat(labels(ask(selector), "name"))
                                .as(selector)
                                .contains(poolsOf(selector))));
    }

    @Test
    void aRealFloodFiresTheRejectionAlert() {
        service.ok("PUT", "/demo/saturated");
        try {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    labels(ask("ALERTS{alertname='ExecutorRejecting', alertstate='firing'}"), "name"))
                            .containsOnly("reports"));
        } finally {
            service.ok("DELETE", "/demo/saturated");
        }
    }

    private static String[] poolsOf(String query) {
        return query.contains("_observed_") ? new String[] {"tomcat", "dataSource", "commonPool"} : POOLS;
    }

    /** Fills in the variables as Grafana does when everything is selected. */
    private static String ask(String query) {
        String plain = query.replace("$__rate_interval", "1m").replaceAll("\\$(job|instance|pool)\\b", ".+");
        return prometheus.get("/api/v1/query?query=" + URLEncoder.encode(plain, UTF_8));
    }

    private static List<String> labels(String answer, String label) {
        return JsonPath.read(answer, "$.data.result[*].metric." + label);
    }

    private static void promtool(String arguments) throws Exception {
        ExecResult result = container.execInContainer("sh", "-c", "promtool " + arguments);

        assertThat(result.getExitCode())
                .as(result.getStdout() + result.getStderr())
                .isZero();
        assertThat(result.getStdout()).contains("SUCCESS");
    }

    private static String read(String file) throws IOException {
        return Files.readString(FILES.resolve(file));
    }

    private static List<String> firstGroups(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
