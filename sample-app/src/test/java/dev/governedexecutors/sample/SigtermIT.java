package dev.governedexecutors.sample;

import static dev.governedexecutors.sample.SampleClient.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.governedexecutors.docker.NeedsDocker;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@NeedsDocker
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM.")
class SigtermIT {
    private static final int THREADS = 10;
    private static final int PLACES = 50;

    @AutoClose
    private static Postgres database;

    @BeforeAll
    static void startDatabase() {
        database = new Postgres();
    }

    /** A graceful server waits for its requests. Under an immediate one, only the pools' drain saves the reports. */
    @ParameterizedTest
    @CsvSource({"graceful, 1", "immediate, 2"})
    void everyAcceptedReportIsStored(String shutdown, long account) throws Exception {
        Path log = Path.of("target/sigterm-" + shutdown + ".log");
        Process jar = start(shutdown, log);
        try {
            SampleClient service = new SampleClient(awaitPort(jar, log));
            String path = "/accounts/" + account + "/reports";
            List<CompletableFuture<HttpResponse<String>>> accepted;
            // The lock keeps the pool full until the service has begun to stop.
            try (Connection connection = database.dataSource().getConnection();
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                statement.execute("lock table report");
                accepted = Stream.generate(() -> service.send("POST", path))
                        .limit(THREADS + PLACES)
                        .toList();
                await().atMost(PATIENCE)
                        .until(() ->
                                JsonPath.<Integer>read(service.get("/actuator/executors"), "$.pools.reports.queued")
                                        == PLACES);
                assertThat(service.send("POST", path).join().statusCode()).isEqualTo(503);

                jar.destroy();
                await().atMost(PATIENCE).until(() -> isClosed(service.port()));
            }

            assertThat(jar.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
            assertThat(jar.exitValue()).as("128 + SIGTERM").isEqualTo(143);
            assertThat(database.rows("report", account)).isEqualTo(accepted.size());
            assertThat(database.rows("notification", account)).isEqualTo(accepted.size());
            assertThat(database.rows("audit_entry", account)).isEqualTo(accepted.size() + 1);
            if (shutdown.equals("graceful")) {
                assertThat(accepted).allMatch(reply -> reply.join().statusCode() == 200);
            }
        } finally {
            jar.destroyForcibly();
        }
    }

    private static Process start(String shutdown, Path log) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                "target/sample-app.jar",
                "--server.shutdown=" + shutdown,
                // One would refuse reports before the queue is full, and the other drop those that wait.
                "--executors.pools.reports.max-wait=none",
                "--executors.pools.reports.deadline=none"));
        command.addAll(database.serviceArguments());
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private static int awaitPort(Process jar, Path log) throws IOException {
        await().atMost(PATIENCE)
                .until(() -> !jar.isAlive() || Files.readString(log).contains("Started ReportApplication"));
        Matcher started = Pattern.compile("started on port (\\d+)").matcher(Files.readString(log));
        assertThat(started.find()).as("a port in %s", log).isTrue();
        return Integer.parseInt(started.group(1));
    }

    private static boolean isClosed(int port) throws IOException {
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return false;
        } catch (ConnectException refused) {
            return true;
        }
    }
}
