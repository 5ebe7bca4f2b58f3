package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.dockerjava.api.model.PortBinding;
import com.zaxxer.hikari.HikariDataSource;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.Setting;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.modulith.events.ApplicationModuleListener;
import org.springframework.modulith.events.core.ConditionalEventListener;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The recipe for events after a commit, with Spring Modulith and HikariCP. */
class ModulithTest {
    private static final int PUBLISHERS = 50;
    private static final int ORDERS_EACH = 6;

    record OrderPlaced(int id) {}

    record OrderPacked(int id) {}

    @RestController
    static class Orders {
        @Autowired
        JdbcTemplate database;

        @Autowired
        ApplicationEventPublisher events;

        @Transactional
        @PostMapping("/orders/{id}")
        public void place(@PathVariable int id) {
            database.update("insert into steps values ('placed', ?)", id);
            events.publishEvent(new OrderPlaced(id));
        }
    }

    static class Fulfilment {
        static volatile Runnable before = () -> {};

        @Autowired
        JdbcTemplate database;

        @Autowired
        ApplicationEventPublisher events;

        @ApplicationModuleListener
        public void pack(OrderPlaced order) {
            before.run();
            database.update("insert into steps values ('packed', ?)", order.id());
            events.publishEvent(new OrderPacked(order.id()));
        }

        @ApplicationModuleListener
        public void ship(OrderPacked order) {
            database.update("insert into steps values ('shipped', ?)", order.id());
        }

        @ApplicationModuleListener
        public void bill(OrderPacked order) {
            database.update("insert into steps values ('billed', ?)", order.id());
        }
    }

    /** Listens to every event, as Modulith's externalizers do. Modulith gives it only those marked for a broker. */
    static class Externalizer implements ConditionalEventListener {
        @ApplicationModuleListener
        public void externalize(Object event) {}

        @Override
        public boolean supports(Object event) {
            return false;
        }
    }

    @AfterEach
    void reset() {
        Fulfilment.before = () -> {};
    }

    private static App start(String... properties) {
        App app = App.start(
                App.with(Orders.class, Fulfilment.class, Externalizer.class)
                        .web(WebApplicationType.SERVLET)
                        .properties(properties),
                "features=jdbc,modulith",
                "spring.config.additional-location=classpath:events.yml",
                "spring.modulith.events.jdbc.schema-initialization.enabled=true");
        app.bean(JdbcTemplate.class).execute("create table if not exists steps(step varchar(10), id int)");
        return app;
    }

    @Test
    void onH2() throws Exception {
        try (App app = start()) {
            underEachPolicy(app);
        }
    }

    @Test
    void onPostgresql() throws Exception {
        assumeTrue(
                Boolean.getBoolean("tests.skipNothing")
                        || DockerClientFactory.instance().isDockerAvailable(),
                "PostgreSQL needs a Docker engine.");
        try (GenericContainer<?> postgres = new GenericContainer<>("postgres:15")) {
            postgres.withEnv("POSTGRES_PASSWORD", "test")
                    .withExposedPorts(5432)
                    .withCreateContainerCmdModifier(
                            create -> create.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::5432")))
                    .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2))
                    .start();
            try (App app = start(
                    "spring.datasource.url=jdbc:postgresql://127.0.0.1:" + postgres.getMappedPort(5432) + "/postgres",
                    "spring.datasource.username=postgres",
                    "spring.datasource.password=test")) {
                underEachPolicy(app);
            }
        }
    }

    private static void underEachPolicy(App app) throws Exception {
        assertThat(app.bean(HikariDataSource.class).getMaximumPoolSize()).isEqualTo(10);
        for (RejectionPolicy policy :
                List.of(RejectionPolicy.ABORT, RejectionPolicy.BLOCK, RejectionPolicy.CALLER_RUNS)) {
            // Far shorter than the recipe's queue, so that it is full for most of the test.
            app.pool("events")
                    .reconfigure(settings -> settings.queueCapacity(20)
                            .rejectionPolicy(policy)
                            .fallback(Setting.BLOCK_TIMEOUT, PoolSettings.NONE));
            app.bean(JdbcTemplate.class).update("delete from steps");

            Gate hung = new Gate();
            Fulfilment.before = hung;
            Map<Integer, Integer> whileHung = publish(app, 0);
            hung.open();
            app.tasks("events");
            Map<Integer, Integer> afterwards = publish(app, 1_000);

            assertThat(Set.copyOf(whileHung.values())).as("%s", policy).containsOnly(200, 503);
            assertThat(afterwards.values()).contains(200).isSubsetOf(200, 503);
            assertEachHandledOnce(
                    app,
                    Stream.of(whileHung, afterwards)
                            .flatMap(statuses -> statuses.keySet().stream().filter(id -> statuses.get(id) == 200))
                            .toList());
        }
    }

    /** The status of each order. Each publisher sends its next order when it has the answer to the last. */
    private static Map<Integer, Integer> publish(App app, int firstId) {
        Map<Integer, Integer> statuses = new ConcurrentHashMap<>();
        List<CompletableFuture<Void>> publishers = new ArrayList<>();
        for (int publisher = 0; publisher < PUBLISHERS; publisher++) {
            CompletableFuture<Void> chain = CompletableFuture.completedFuture(null);
            for (int order = 0; order < ORDERS_EACH; order++) {
                int id = firstId + publisher * ORDERS_EACH + order;
                chain = chain.thenCompose(done ->
                                App.send(app.request("/orders/" + id).POST(HttpRequest.BodyPublishers.noBody())))
                        .thenAccept(response -> statuses.put(id, response.statusCode()));
            }
            publishers.add(chain);
        }
        publishers.forEach(CompletableFuture::join);
        return statuses;
    }

    private static void assertEachHandledOnce(App app, List<Integer> committed) throws InterruptedException {
        JdbcTemplate database = app.bean(JdbcTemplate.class);
        assertThat(app.tasks("events").callerRan()).isZero();
        for (String step : List.of("placed", "packed", "shipped", "billed")) {
            assertThat(database.queryForList("select id from steps where step = ?", Integer.class, step))
                    .as(step)
                    .containsExactlyInAnyOrderElementsOf(committed);
        }
        assertThat(database.queryForObject(
                        "select count(*) from event_publication where completion_date is null", Integer.class))
                .isZero();
    }

    @Test
    void aFullPoolDoesNotRefuseAnEventThatNoListenerWillGet() {
        try (App app = start()) {
            Gate gate = app.fill("events");

            app.bean(TransactionTemplate.class)
                    .executeWithoutResult(status -> app.context().publishEvent("internal"));

            assertThat(app.pool("events").snapshot().tasks().rejected()).isZero();
            gate.open();
        }
    }

    @Test
    void everyEventThatARestartResubmitsIsTaken() throws Exception {
        String[] properties = {
            "spring.datasource.url=jdbc:h2:mem:restart;DB_CLOSE_DELAY=-1",
            "spring.modulith.events.republish-outstanding-events-on-restart=true",
            "logging.level.org.springframework.aop.interceptor=off"
        };
        Fulfilment.before = () -> {
            throw new IllegalStateException("expected");
        };
        List<Integer> orders = IntStream.range(0, 200).boxed().toList();
        try (App first = start(properties)) {
            orders.forEach(first.bean(Orders.class)::place);
        }
        Gate untilStarted = new Gate();
        Fulfilment.before = untilStarted;

        try (App second = new App(App.with(Orders.class, Fulfilment.class)
                .properties(properties)
                .properties("features=jdbc,modulith", "spring.config.additional-location=classpath:events.yml")
                .run("--executors.pools.events.queue-capacity=5"))) {
            untilStarted.open();
            assertEachHandledOnce(second, orders);
        }
    }
}
