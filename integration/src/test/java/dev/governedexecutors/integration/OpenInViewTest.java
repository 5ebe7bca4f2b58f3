package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A task that its request's thread runs, while that request has a JPA session open. */
class OpenInViewTest {
    @Entity(name = "Account")
    static class Account {
        @Id
        long id;

        String owner;
    }

    static class Audit {
        @PersistenceContext
        EntityManager entities;

        @Async("work")
        @Transactional
        public void record(CompletableFuture<Thread> ranOn) {
            entities.createNativeQuery("insert into account(id, owner) values (2, 'audit')")
                    .executeUpdate();
            ranOn.complete(Thread.currentThread());
        }
    }

    @RestController
    static class Accounts {
        @PersistenceContext
        EntityManager entities;

        @Autowired
        Audit audit;

        @GetMapping("/preview")
        String preview() {
            Account account = entities.find(Account.class, 1L);
            account.owner = "never saved";
            CompletableFuture<Thread> ranOn = new CompletableFuture<>();
            audit.record(ranOn);
            return (ranOn.join() == Thread.currentThread()) + " " + entities.contains(account);
        }
    }

    @Test
    void itHasASessionOfItsOwnAndTheRequestKeepsIts() {
        try (App app = App.start(
                App.with(Audit.class, Accounts.class).web(WebApplicationType.SERVLET),
                "features=jdbc,jpa",
                "spring.jpa.open-in-view=true",
                "executors.pools.work.max-size=1",
                "executors.pools.work.queue-capacity=0",
                "executors.pools.work.rejection-policy=caller-runs")) {
            JdbcTemplate database = app.bean(JdbcTemplate.class);
            database.update("insert into account(id, owner) values (1, 'ann')");
            Gate gate = app.fill("work");

            assertThat(app.get("/preview").body()).isEqualTo("true true");
            assertThat(database.queryForList("select owner from account order by id", String.class))
                    .containsExactly("ann", "audit");
            gate.open();
        }
    }
}
