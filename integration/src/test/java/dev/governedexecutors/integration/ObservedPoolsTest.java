package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Services that declare no pool, through the start and the end of a trouble. */
@ExtendWith(OutputCaptureExtension.class)
class ObservedPoolsTest {
    private static final String SECRET = "card-4111";

    @RestController
    static class Shop {
        private final ObjectProvider<DataSource> database;
        private volatile Gate dependency;
        private volatile boolean computing = true;

        Shop(ObjectProvider<DataSource> database) {
            this.database = database;
        }

        public Gate hang() {
            dependency = new Gate();
            return dependency;
        }

        /** Otherwise a test that fails would leave the server waiting for its requests. */
        @EventListener(ContextClosedEvent.class)
        public void recover() {
            computing = false;
            if (dependency != null) {
                dependency.open();
            }
        }

        @GetMapping("/risk")
        public String risk() {
            while (computing) {
                Thread.onSpinWait();
            }
            return "risk";
        }

        @GetMapping("/api/quotes/{id}")
        public String quote() {
            if (dependency != null) {
                dependency.run();
            }
            return "quote";
        }

        @GetMapping("/orders")
        public String order() {
            return "order";
        }

        @GetMapping("/stock")
        public String stock() throws SQLException {
            try (Connection connection = database.getObject().getConnection()) {
                return connection.getCatalog();
            }
        }
    }

    @RestController
    static class Statements {
        static final Gate BANK = new Gate();

        @EventListener(ContextClosedEvent.class)
        public void recover() {
            BANK.open();
        }

        @GetMapping("/statements/{id}")
        @Transactional
        public String statement() {
            BANK.run();
            return "statement";
        }
    }

    private static App start(SpringApplicationBuilder application, String... properties) {
        return App.start(
                application.properties(
                        "features=actuator",
                        "management.endpoints.web.exposure.include=executors",
                        "server.tomcat.threads.max=24",
                        "server.jetty.threads.max=28"),
                properties);
    }

    /** Not over HTTP, since a full server would not answer. */
    private static DocumentContext observed(App app) {
        return JsonPath.parse(app.bean(ExecutorsEndpoint.class).pools().get("observed"));
    }

    private static String awaitFinding(App app, String pool, String code) {
        String path = "$." + pool + ".findings[?(@.code == '" + code + "')].message";
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(observed(app).<List<String>>read(path))
                        .as(observed(app).jsonString())
                        .isNotEmpty());
        return observed(app).<List<String>>read(path).get(0);
    }

    private static void awaitHistory(App app, String pool) {
        until(() -> observed(app).<List<?>>read("$." + pool + ".findings").isEmpty());
        assertThat(observed(app).<Map<String, ?>>read("$." + pool + ".history[0]"))
                .containsOnlyKeys("code", "message", "since", "until");
    }

    private static List<CompletableFuture<HttpResponse<String>>> send(App app, int requests, String path) {
        return IntStream.range(0, requests)
                .mapToObj(i -> App.send(app.request(path)))
                .toList();
    }

    private static double gauge(App app, String meter, String... tags) {
        return app.bean(MeterRegistry.class)
                .get("executor.observed." + meter)
                .tags(tags)
                .gauge()
                .value();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NETTY")
    void aSlowRouteIsNamedWithItsLineAndWithARuleThatFencesItIn(Server server, CapturedOutput log, @TempDir Path folder)
            throws Exception {
        String name = server.name().startsWith("TOMCAT") ? "tomcat" : "jetty";
        boolean virtual = server.name().endsWith("VIRTUAL");
        String code = virtual ? "stalled" : "saturated";
        String message;
        try (App app = start(server.application(Shop.class))) {
            assertThat(app.get("/api/quotes/1").statusCode()).isEqualTo(200);
            Gate dependency = app.bean(Shop.class).hang();
            var answers = send(app, 60, "/api/quotes/" + SECRET + "?token=" + SECRET);

            message = awaitFinding(app, name, code);

            assertThat(message).contains("/api/quotes/{id}", Gate.class.getName() + ".run(Gate.java:");
            assertThat(log.getAll()).contains("Pool '" + name + "': " + code).doesNotContain(SECRET);
            Map<String, Object> figures = observed(app).read("$." + name);
            assertThat(figures.containsKey("max")).isEqualTo(!virtual);
            assertThat(figures.toString()).doesNotContain(SECRET);
            // On Boot 3.5, threads.max bounds Jetty's virtual threads too.
            assertThat(gauge(app, "active", "name", name)).isGreaterThanOrEqualTo(20);
            assertThat(gauge(app, "findings", "name", name, "code", code)).isEqualTo(1);
            dependency.open();
            answers.forEach(CompletableFuture::join);
            awaitHistory(app, name);
            assertThat(app.get("/actuator/executors").body()).contains("\"fence\":\"executors:\\n");
        }

        Path pasted =
                Files.writeString(folder.resolve("pasted.yml"), message.substring(message.indexOf("executors: {")));
        try (App app = start(server.application(Shop.class), "spring.config.additional-location=file:" + pasted)) {
            Gate dependency = app.bean(Shop.class).hang();
            var answers = send(app, 60, "/api/quotes/1");
            until(() -> answers.stream().filter(CompletableFuture::isDone).count() >= 40);

            assertThat(app.get("/orders").statusCode()).isEqualTo(200);
            dependency.open();
        }
    }

    @Test
    void aFullConnectionPoolNamesTheRouteThatHoldsItAndNotTheOneThatWaits() {
        try (App app = start(
                Server.TOMCAT.application(Shop.class, Statements.class),
                "features=actuator,jdbc",
                "spring.datasource.hikari.maximum-pool-size=4")) {
            var answers = send(app, 4, "/statements/1");
            Statements.BANK.awaitArrivals(4);
            var waiting = send(app, 40, "/stock");

            assertThat(awaitFinding(app, "dataSource", "saturated"))
                    .startsWith("4 of 4 connections are in use, and 20 threads wait for one.")
                    .contains("4 of the 4 requests that hold a connection are for /statements/{id}", "Gate.run")
                    .contains("statements-requests: { max-size: 2,");
            assertThat(gauge(app, "queued", "name", "dataSource", "type", "hikaricp"))
                    .isEqualTo(20);
            assertThat(awaitFinding(app, "tomcat", "saturated"))
                    .contains("/stock", "They wait for a database connection")
                    .doesNotContain("To fence it in");
            Statements.BANK.open();
            answers.forEach(CompletableFuture::join);
            waiting.forEach(CompletableFuture::join);
            awaitHistory(app, "dataSource");
        }
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void aCommonPoolWhoseWorkersBlockIsNamed() {
        Gate gate = new Gate();
        try (App app = start(Server.NETTY.application())) {
            for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism() + 20; i++) {
                ForkJoinPool.commonPool().execute(gate);
            }

            assertThat(awaitFinding(app, "commonPool", "saturated")).contains("blocked", "Gate.run", "Declare a pool");
            gate.open();
            awaitHistory(app, "commonPool");
        } finally {
            gate.open();
        }
    }

    @Test
    void aRouteThatKeepsEveryCarrierOfVirtualThreadsIsNamed() {
        assumeTrue(Runtime.version().feature() >= 24, "Earlier JDKs do not report on it.");
        int carriers = Runtime.getRuntime().availableProcessors();
        try (App app = start(Server.TOMCAT_VIRTUAL.application(Shop.class))) {
            assertThat(app.get("/orders").body()).isEqualTo("order");
            send(app, carriers + 4, "/risk");

            assertThat(awaitFinding(app, "virtualThreads", "saturated")).contains("/risk", "Shop.risk(");
            assertThat(observed(app).<Integer>read("$.virtualThreads.max")).isEqualTo(carriers);
        }
    }

    static class OddDatabases {
        @Bean
        HikariDataSource broken() {
            return new HikariDataSource() {
                @Override
                public HikariPoolMXBean getHikariPoolMXBean() {
                    throw new IllegalStateException("Broken.");
                }
            };
        }

        @Bean
        @Lazy
        HikariDataSource later() {
            return new HikariDataSource();
        }
    }

    @Test
    void aPoolThatCannotBeReadHarmsNothingAndALazyOneIsNotCreated(CapturedOutput log) {
        try (App app = start(Server.TOMCAT.application(Shop.class, OddDatabases.class))) {
            assertThat(observed(app).<Map<String, ?>>read("$.broken")).containsOnlyKeys("type", "findings", "history");
            assertThat(app.get("/orders").statusCode()).isEqualTo(200);
            assertThat(log.getAll()).containsOnlyOnce("Pool 'broken' could not be observed");
            assertThat(observed(app).<Map<String, ?>>read("$")).doesNotContainKey("later");

            app.context().getBean("later");

            until(() -> observed(app).<Map<String, ?>>read("$").containsKey("later"));
            assertThat(gauge(app, "max", "name", "later")).isEqualTo(10);
        }
    }

    @Test
    void observingCanBeTurnedOff() {
        try (App app = start(Server.TOMCAT.application(Shop.class), "executors.observe=false")) {
            assertThat(observed(app).<Map<String, ?>>read("$")).isEmpty();
            assertThat(app.bean(MeterRegistry.class)
                            .find("executor.observed.active")
                            .meters())
                    .isEmpty();
        }
    }
}
