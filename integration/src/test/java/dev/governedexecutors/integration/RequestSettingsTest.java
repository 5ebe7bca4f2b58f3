package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Async;

/** How request rules are written, and what a wrong one reports. */
class RequestSettingsTest {
    @TempDir
    Path folder;

    static class Mailer {
        @Async("mail")
        public void send() {}
    }

    private App start(String rules, String... arguments) throws IOException {
        Path file = Files.writeString(
                folder.resolve("rules.yml"), """
                executors:
                  default-pool: general
                  pools: { orders: { max-size: 2, queue-capacity: 0 }, general: { max-size: 2 }, mail: { max-size: 2 }, bare: { daemon: true }, ticks: { kind: scheduled, max-size: 1 } }
                  requests:
                """ + rules.replace(" & ", "\n").indent(4));
        return new App(Server.TOMCAT
                .application(Mailer.class)
                .properties("spring.config.additional-location=" + file.toUri())
                .run(arguments));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            - { path: /a, pool: ordres }                  | requests[0].pool (rules.yml:5) is 'ordres', but no pool has that name. Did you mean orders?
            - { path: /a, pool: orders, method: GET }     | requests[0].method (rules.yml:5) is not a setting. Did you mean methods?
            - { path: /a, pool: orders, max-size: 4 }     | Write it under executors.pools.<name>
            - { path: /a, pool: orders, methods: [GTE] }  | requests[0].methods (rules.yml:5) has 'GTE', which is not an HTTP method
            - { path: /a, pool: orders, priority: high }  | requests[0].priority (rules.yml:5) is 'high', which is not a whole number
            - { path: /a }                                | requests[0] (rules.yml:5) has no pool
            - { pool: orders }                            | requests[0] (rules.yml:5) has no path
            path: /a                                      | is not part of a rule. Write a list of rules
            - { path: "/a/{id", pool: orders }            | requests[0].path (rules.yml:5) is '/a/{id', which is not a path pattern
            - { path: GET /a, pool: orders }              | which is not one path
            - { path: /a, pool: bare }                    | does not state its size
            - { path: /a, pool: general }                 | is also default-pool
            - { path: /a, pool: ticks }                   | a scheduled pool, which takes no requests
            - { path: /a, pool: mail }                    | Mailer.send) runs on pool 'mail', which also limits requests (rules.yml:5)
            - { path: /a/**, pool: orders } & - { path: /a/b, pool: none }           | requests[1].path (rules.yml:6) is '/a/b', whose requests all go to the earlier rule for '/a/**' (rules.yml:5)
            - { path: "/a/{x}", pool: orders } & - { path: "/a/{y}", pool: none }    | whose requests all go to the earlier rule
            - { path: /a, methods: GET, pool: orders } & - { path: /a, methods: HEAD, pool: none } | whose requests all go to the earlier rule
            """)
    void aWrongRuleStopsStartUpWithItsFileAndLine(String rules, String report) {
        assertThatThrownBy(() -> start(rules)).hasStackTraceContaining(report);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- { path: /a/**, pool: orders }",
                "- { Path: 'a/*', pool: Orders, methods: 'post, get', tenantHeader: X-Tenant }",
                "- { path: /a/b, methods: [POST], pool: none } & - { path: /a/*/c, pool: none } & - { path: /a/b, pool: ' orders' }"
            })
    void aRuleMayBeWrittenAsPeopleTypeIt(String rules) throws IOException {
        try (App app = start(rules)) {
            Gate gate = app.fill("orders");
            assertThat(app.get("/a/b").statusCode()).isEqualTo(503);
            gate.open();
        }
    }

    @Test
    void aStrongerSourceReplacesTheWholeList() throws IOException {
        try (App app = start(
                "- { path: /a, methods: POST, pool: orders } & - { path: /b, pool: orders }",
                "--executors.requests[0].path=/c",
                "--executors.requests[0].pool=orders")) {
            Gate gate = app.fill("orders");
            assertThat(Stream.of("/b", "/c").map(path -> app.get(path).statusCode()))
                    .containsExactly(404, 503);
            gate.open();
        }
    }
}
