package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.r2dbc.spi.ConnectionFactories;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.scheduling.annotation.Async;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.reactive.TransactionalEventPublisher;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** An {@code @Async} transactional listener on a pool of one slot and one place. */
class AfterCommitTest {
    private static final List<String> HEARD = new CopyOnWriteArrayList<>();

    private App app;

    record Placed(String id) {}

    record Chained(String id) {}

    record Plain(String id) {}

    record Undone(String id) {}

    record Early(String id) {}

    static class Listeners {
        @Autowired
        ApplicationEventPublisher events;

        @Async("${listeners:work}")
        @TransactionalEventListener(condition = "#order.id != 'ignored'")
        public void on(Placed order) {
            HEARD.add(order.id() + (Thread.currentThread().getName().startsWith("work-") ? "" : " on its caller"));
        }

        @Async("first")
        @TransactionalEventListener
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void on(Chained order) {
            events.publishEvent(new Placed(order.id()));
            events.publishEvent(new Plain(order.id()));
        }

        @Async("work")
        @EventListener
        public void on(Plain event) {
            HEARD.add("plain " + event.id());
        }

        @Async("work")
        @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
        public void on(Undone event) {
            HEARD.add("undone " + event.id());
        }

        @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
        public void on(Early event) {
            events.publishEvent(new Placed(event.id()));
        }

        @Async("work")
        @TransactionalEventListener(fallbackExecution = true)
        public void on(Integer anywhere) {
            HEARD.add("fallback " + anywhere);
        }
    }

    @RestController
    record Orders(ApplicationEventPublisher events, TransactionTemplate transactions) {
        @GetMapping("/place")
        void place() {
            transactions.executeWithoutResult(status -> events.publishEvent(new Placed("by request")));
        }
    }

    private void start(String... properties) {
        start(App.with(), properties);
    }

    private void start(SpringApplicationBuilder application, String... properties) {
        HEARD.clear();
        app = App.start(
                application.sources(Listeners.class).properties(properties),
                "features=jdbc",
                "executors.pools.first.max-size=1",
                "executors.pools.work.max-size=1",
                "executors.pools.work.queue-capacity=1");
        app.bean(JdbcTemplate.class).execute("create table orders(id int)");
    }

    @AfterEach
    void stop() {
        app.close();
    }

    /** Stores a row and publishes the events, in one transaction. */
    private void commit(Object... events) {
        app.bean(TransactionTemplate.class).executeWithoutResult(status -> {
            app.bean(JdbcTemplate.class).update("insert into orders values (1)");
            Stream.of(events).forEach(app.context()::publishEvent);
        });
    }

    private int rows() {
        return app.bean(JdbcTemplate.class).queryForObject("select count(*) from orders", Integer.class);
    }

    private List<String> heardAfter(Gate gate) throws InterruptedException {
        gate.open();
        app.tasks("first");
        app.tasks("work");
        return HEARD;
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "block", "caller-runs"})
    void aFullPoolRefusesBeforeTheCommitAndTakesTheEventsOfTheRollback(String policy) throws Exception {
        start("executors.pools.work.rejection-policy=" + policy, "executors.defaults.block-timeout=none");
        Gate gate = app.fill("work");

        assertThatThrownBy(() -> commit(new Placed("a"), new Placed("b"), new Undone("a")))
                .isInstanceOf(TaskRejectedException.class);

        assertThat(rows()).isZero();
        assertThat(heardAfter(gate)).containsExactly("undone a");
        assertThat(app.tasks("work").rejected()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "block", "caller-runs"})
    void afterTheCommitEveryEventIsTakenHoweverManyThereAre(String policy) throws Exception {
        start(
                "executors.pools.work.rejection-policy=" + policy,
                "executors.pools.work.tenant-share=1%",
                "executors.pools.work.tenant-mdc-key=tenant");
        Gate gate = new Gate();
        app.pool("work").execute(gate);
        gate.awaitArrivals(1);
        app.pool("work").reconfigure(settings -> settings.deadline(Duration.ofNanos(1)));

        MDC.put("tenant", "acme");
        try {
            commit(IntStream.range(0, 10_100).mapToObj(i -> new Placed("order")).toArray());
        } finally {
            MDC.clear();
        }

        assertThat(heardAfter(gate)).hasSize(10_100).containsOnly("order");
    }

    @Test
    void aClientCannotLoseAnEventWithItsDeadline() throws Exception {
        start(
                App.with(Orders.class).web(WebApplicationType.SERVLET),
                "executors.pools.work.deadline-header=X-Deadline");

        assertThat(App.send(app.request("/place").header("X-Deadline", "0"))
                        .join()
                        .statusCode())
                .isEqualTo(200);
        assertThat(heardAfter(new Gate())).containsExactly("by request");
    }

    @Test
    void whatNobodyWouldRetryIsTakenByAFullPool() throws Exception {
        start();
        Gate gate = app.fill("work");

        commit(new Chained("chained"));
        app.tasks("first");
        commit(new Early("too late to veto"), new Placed("ignored"));
        app.bean(TransactionTemplate.class)
                .executeWithoutResult(status ->
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void afterCommit() {
                                app.context().publishEvent(new Placed("after the commit"));
                            }
                        }));

        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
        assertThat(heardAfter(gate))
                .containsExactly("plain chained", "chained", "too late to veto", "after the commit");
    }

    @Test
    void aPublisherThatCanBeToldIsRefusedAsUsual() {
        start();
        Gate gate = app.fill("work");

        assertThatThrownBy(() -> app.context().publishEvent(7)).isInstanceOf(TaskRejectedException.class);
        assertThatThrownBy(() -> app.context().publishEvent(new Plain("a"))).isInstanceOf(TaskRejectedException.class);
        gate.open();
    }

    @Test
    void anInnerTransactionIsAskedAboutItsOwnEventsAlone() throws Exception {
        start();
        Gate gate = app.fill("work");
        TransactionTemplate inner = new TransactionTemplate(app.bean(PlatformTransactionManager.class));
        inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        app.bean(TransactionTemplate.class).executeWithoutResult(outer -> {
            app.context().publishEvent(new Chained("outer"));
            assertThatThrownBy(() -> inner.executeWithoutResult(status -> commit(new Placed("inner"))))
                    .isInstanceOf(TaskRejectedException.class);
            commit();
        });

        assertThat(rows()).isOne();
        assertThat(heardAfter(gate)).containsExactlyInAnyOrder("plain outer", "outer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard", "discard-oldest"})
    void underAPolicyThatDiscardsTheCommitStandsAndTheLossIsCounted(String policy) throws Exception {
        start("executors.pools.work.rejection-policy=" + policy);
        Gate gate = app.fill("work");

        commit(new Placed("a"));

        gate.open();
        assertThat(rows()).isOne();
        assertThat(app.tasks("work").rejected() + app.tasks("work").dropped()).isOne();
    }

    static class Wrapped {
        @Bean
        Executor secured(@Qualifier("work") AsyncTaskExecutor work) {
            return new DelegatingSecurityContextAsyncTaskExecutor(work);
        }
    }

    @Test
    void aPoolBehindAnotherExecutorLosesNothingAndIsAskedOnceItIsKnown() throws Exception {
        start(App.with(Wrapped.class), "listeners=secured");
        Gate gate = app.fill("work");

        commit(new Placed("first"));
        assertThatThrownBy(() -> commit(new Placed("second"))).isInstanceOf(TaskRejectedException.class);

        assertThat(heardAfter(gate)).containsExactly("first");
    }

    @Test
    void aReactiveTransactionIsAskedToo() throws Exception {
        start();
        var connections = ConnectionFactories.get("r2dbc:h2:mem:///reactive;DB_CLOSE_DELAY=-1");
        DatabaseClient database = DatabaseClient.create(connections);
        database.sql("create table orders(id int)").then().block();
        Mono<Void> place = database.sql("insert into orders values (1)")
                .then()
                .then(new TransactionalEventPublisher(app.context()).publishEvent(new Placed("reactive")))
                .as(TransactionalOperator.create(new R2dbcTransactionManager(connections))::transactional);
        Gate gate = app.fill("work");

        assertThatThrownBy(place::block).isInstanceOf(TaskRejectedException.class);
        assertThat(heardAfter(gate)).isEmpty();
        place.block();

        assertThat(heardAfter(gate)).containsExactly("reactive");
        assertThat(database.sql("select id from orders").fetch().all().count().block())
                .isOne();
    }
}
