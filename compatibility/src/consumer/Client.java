package consumer;

import static consumer.Checks.check;
import static consumer.Checks.contains;
import static consumer.Checks.equal;

import dev.governedexecutors.GovernedExecutor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContext;

/** What callers and operators see of a web service. */
final class Client {
    private final HttpClient http = HttpClient.newHttpClient();
    private final ApplicationContext context;

    Client(ApplicationContext context) {
        this.context = context;
    }

    void verify() throws Exception {
        contains(get("/report"), "narrow-");
        aFullPoolAnswers503("narrow", "/report");
        aFullPoolAnswers503("routes", "/limited/1");
        check(context.getBean("routes", GovernedExecutor.class).awaitIdle(Duration.ofSeconds(60)), "Still busy");
        equal(send(request("/limited/1")).statusCode(), 404);
        contains(get("/actuator/executors"), "\"narrow\":{");
        contains(get("/actuator/executors/narrow"), "\"rejected\":1");
        equal(send(request("/actuator/executors/absent")).statusCode(), 404);
        contains(get("/actuator/executorsui"), "id=\"pause\"");
        contains(get("/actuator/metrics/executor.rejected?tag=name:narrow"), "\"value\":1.0");

        equal(post("{\"maxSize\": 7}"), 200);
        equal(post("{\"maxSiz\": 9}"), 400);
        contains(get("/actuator/metrics/executor.pool.max?tag=name:narrow"), "\"value\":7.0");

        if (SpringBootVersion.getVersion().startsWith("3.")) {
            contains(get("/actuator/health"), "UP");
        } else {
            contains(get("/actuator/health/executors"), "UP");
        }
    }

    private void aFullPoolAnswers503(String pool, String path) throws Exception {
        CompletableFuture<String> gate = new CompletableFuture<>();
        context.getBean(pool, GovernedExecutor.class).execute(gate::join);
        try {
            HttpResponse<String> refused = send(request(path));
            equal(refused.statusCode(), 503);
            check(refused.headers().firstValueAsLong("Retry-After").orElse(0) > 0, "No Retry-After");
            contains(refused.body(), "\"status\":503");
        } finally {
            gate.complete("");
        }
    }

    String get(String path) throws Exception {
        HttpResponse<String> response = send(request(path));
        check(response.statusCode() == 200, response + " " + response.body());
        return response.body();
    }

    private int post(String json) throws Exception {
        return send(request("/actuator/executors/narrow")
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)))
                .statusCode();
    }

    private HttpRequest.Builder request(String path) {
        String port = context.getEnvironment().getRequiredProperty("local.server.port");
        String user = Base64.getEncoder().encodeToString("operator:test".getBytes(StandardCharsets.UTF_8));
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(60))
                .header("Authorization", "Basic " + user);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
