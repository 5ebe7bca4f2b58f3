package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest.BodyPublishers;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The manual's recipes for a blocking service whose code knows nothing of the starter. */
class RequestRecipesTest {
    @RestController
    static class Shop {
        final Gate slowDependency = new Gate();

        @GetMapping("/quotes/{id}")
        String quote() {
            slowDependency.run();
            return "quote";
        }

        @GetMapping("/orders")
        String orders() {
            return "orders";
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NETTY", mode = EnumSource.Mode.EXCLUDE)
    void fiveLinesKeepOneSlowDependencyFromTakingTheServer(Server server) {
        try (App app = App.start(
                server.application(Shop.class), "spring.config.additional-location=classpath:one-route.yml")) {
            var quotes = IntStream.range(0, 250)
                    .mapToObj(i -> App.send(app.request("/quotes/" + i)))
                    .toList();

            until(() -> quotes.stream().filter(CompletableFuture::isDone).count() == 210);

            assertThat(app.get("/orders").body()).isEqualTo("orders");
            app.bean(Shop.class).slowDependency.open();
            assertThat(quotes)
                    .filteredOn(quote -> quote.join().statusCode() == 200)
                    .hasSize(40);
            assertThat(quotes)
                    .filteredOn(quote -> quote.join().statusCode() == 503)
                    .hasSize(210);
        }
    }

    @Test
    void aPoolOfRequestsCanTakeItsSizeFromTheConnectionsAndShowsWhereTheyStand() {
        try (App app = App.start(
                Server.TOMCAT.application(Shop.class),
                "features=actuator,jdbc",
                "management.endpoints.web.exposure.include=executors",
                "executors.pools.quotes.limited-by=dataSource",
                "executors.requests[0].path=/quotes/**",
                "executors.requests[0].pool=quotes")) {
            var quote = App.send(app.request("/quotes/1"));
            app.bean(Shop.class).slowDependency.awaitArrivals(1);

            assertThat(app.get("/actuator/executors/quotes").body())
                    .contains("\"limit\":10", "\"active\":1", "\"thread\":\"http-nio-", "Shop.quote(");

            app.bean(Shop.class).slowDependency.open();
            assertThat(quote.join().statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aLimitStartsWideAndIsLoweredLive() {
        try (App app = App.start(
                Server.TOMCAT.application(Shop.class),
                "features=actuator",
                "spring.config.additional-location=classpath:rollout.yml")) {
            app.bean(Shop.class).slowDependency.open();
            until(() -> app.get("/quotes/1").statusCode() == 200
                    && app.get("/actuator/executors/quotes").body().contains("\"advice\":{\"maxSize\":"));

            var changed = App.send(app.request("/actuator/executors/quotes")
                            .header("Content-Type", "application/json")
                            .POST(BodyPublishers.ofString("{ \"max-size\": 40, \"max-wait\": \"500ms\" }")))
                    .join();

            assertThat(changed.statusCode()).isEqualTo(200);
            assertThat(app.pool("quotes").snapshot().limit()).isEqualTo(40);
            assertThat(app.pool("quotes").snapshot().tasks().rejected()).isZero();
        }
    }
}
