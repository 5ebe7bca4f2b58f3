package dev.governedexecutors.autoconfigure.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Page;
import dev.governedexecutors.autoconfigure.observed.Service;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
@SuppressWarnings("try")
class WritableEndpointTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String POOLS = "/actuator/executors/";
    private static Service service;

    @Parameter
    WebApplicationType stack;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType stack) {
        service = Service.start(
                stack,
                List.of(),
                "management.endpoints.web.exposure.include=health,executors",
                "executors.endpoint.writable=true",
                "executors.defaults.keep-alive=30s",
                "executors.pools.reports.max-size=2",
                "executors.pools.mail.max-size=4",
                "executors.pools.full.max-size=1",
                "executors.pools.full.queue-capacity=0",
                "executors.pools.knot.max-size=1");
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        service.close();
    }

    @Test
    void theManualsPostChangesThePoolAndAnswersWithItsDetail() throws Exception {
        var answer = service.post(
                POOLS + "reports",
                Page.of("endpoint.md").section("Changing a pool").block("json"));

        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        assertThat(service.pool("reports").settings().maxSize()).isEqualTo(20);
        assertThat(service.pool("reports").settings().maxWait()).isEqualTo(Duration.ofSeconds(2));
        JsonNode settings = JSON.readTree(answer.body()).get("settings");
        assertThat(settings.at("/max-size/origin").stringValue()).isEqualTo("changed live");
        assertThat(settings.at("/keep-alive/origin").stringValue()).isEqualTo("executors.defaults (defaultProperties)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"queueCapacity": 7, "maxThreads": 9}      | Did you mean max-size?
            {"queueCapacity": 7, "name": "reports"}    | name (request) is not a setting
            {"queueCapacity": 7, "keepAlive": 60}      | with no unit
            {"queueCapacity": 7, "maxSize": 4.5}       | not a whole number
            {"queueCapacity": 7, "maxSize": null}      | has no value
            {"queueCapacity": 7, "coreSize": 8}        | above max-size 4
            {"queueCapacity": 7, "daemon": true}       | cannot change while
            {"queueCapacity": 7, "limitedBy": "db"}    | cannot be changed by a request
            {"maxSize": 5, "max-size": 6}              | has another value
            {"maxSize": "${server.address}"}           | is '${server.address}'
            {"maxSize": 9, "selectedPool": "reports"}  | selectedPool (request) is not a setting
            {}                                         | nothing to change
            """)
    void aWrongFieldGets400WithTheReasonAndChangesNothing(String body, String reason) throws Exception {
        var before = service.pool("mail").settings();

        var answer = service.post(POOLS + "mail", body);

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(JSON.readTree(answer.body()).get("reason").stringValue()).contains(reason);
        assertThat(service.pool("mail").settings()).isSameAs(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mail                       | {"queueCapacity": 9, "selectedPool": "knot"}
            mail?selectedPool=knot     | {"queueCapacity": 9}
            nothing?selectedPool=knot  | {"queueCapacity": 9, "selectedPool": "knot"}
            knot/                      | {"queueCapacity": 9}
            """)
    void onlyItsOwnUrlChangesAPool(String url, String body) throws Exception {
        var before = service.pool("knot").settings();

        service.post(POOLS + url, body);

        assertThat(service.pool("knot").settings()).isSameAs(before);
    }

    @Test
    void aQueryCannotChooseThePoolThatIsShown() throws Exception {
        var answer = service.get(POOLS + "m%61il?name=knot&selectedPool=knot&other=%20x");

        assertThat(JSON.readTree(answer.body()).at("/size/max").intValue()).isEqualTo(4);
    }

    @Test
    void aVeryLongKeyOrValueIsRefusedUnread() throws Exception {
        String digits = "1".repeat(100_000);
        for (String body : List.of("{\"maxWait\": \"" + digits + "s\"}", "{\"" + digits.substring(60_000) + "\": 1}")) {
            var answer = service.post(POOLS + "mail", body);

            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(answer.body()).contains("too large").doesNotContain("111");
        }
    }

    @Test
    void theListHasBootsUnusedExecutorWithNoFinding() throws Exception {
        service.context().getBean("applicationTaskExecutor");

        JsonNode list = JSON.readTree(service.get("/actuator/executors").body());

        assertThat(list.at("/ungoverned/applicationTaskExecutor/findings")).hasToString("[]");
    }

    @Test
    void anUnknownPoolIs404() throws Exception {
        assertThat(service.post(POOLS + "nothing", "{\"maxSize\": 2}").statusCode())
                .isEqualTo(404);
    }

    @Test
    void aFullPoolAndABrokenDeadlockAreNamedAndStillHealthy() throws Exception {
        GovernedExecutor full = service.pool("full");
        try (Held held = new Held(full, 1)) {
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                assertThat(full.tryExecute(() -> {})).isFalse();
                JsonNode detail = JSON.readTree(service.get(POOLS + "full").body());
                assertThat(detail.at("/findings/0/message").asString("")).isNotEmpty();
                assertThat(detail.at("/lastSaturation/spots/0/frame").asString(""))
                        .contains("Held");
            });
            assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        }
        GovernedExecutor knot = service.pool("knot");
        CompletableFuture<?> parent = knot.submit(() -> knot.submit(() -> 1).join());

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(
                        () -> assertThat(service.get(POOLS + "knot").body()).contains("\"code\":\"starvation\""));

        assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(parent).failsWithin(Duration.ofSeconds(30));
    }
}
