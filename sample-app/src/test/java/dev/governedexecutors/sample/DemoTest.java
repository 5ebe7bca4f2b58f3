package dev.governedexecutors.sample;

import static dev.governedexecutors.sample.SampleClient.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import com.jayway.jsonpath.JsonPath;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;

/** The service as shipped, put into each trouble and out again over real HTTP. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@DirtiesContext // Its refusals stay in the counters, where another test would find them.
class DemoTest {
    private final SampleClient service;

    DemoTest(@LocalServerPort int port) {
        service = new SampleClient(port);
    }

    @AfterEach
    void endTheTroubles() {
        JsonPath.<List<String>>read(service.get("/demo"), "$").forEach(code -> service.ok("DELETE", "/demo/" + code));
    }

    @Test
    void threeTroublesAtOnceAreEachNamedOnTheirOwnPoolAndThenClear() {
        stage(Map.of("reports", "slow-dependency", "audit", "stalled", "notifications", "starvation"));

        assertThat(findings("audit", "message")).singleElement().asString().contains("waitForTheLock");
        assertThat(findings("notifications", "message"))
                .anySatisfy(message ->
                        assertThat(message).contains("'notifications' -> 'notifications'", "NestedWaits.digest"));
        assertThat(service.get("/actuator/health")).contains("UP");
        endAndAwaitCalm();
    }

    @Test
    void aFloodIsNamedAsSaturationOfReportsAloneAndThenClears() {
        stage(Map.of("reports", "saturated"));

        assertThat(findings("audit", "code")).isEmpty();
        assertThat(findings("notifications", "code")).isEmpty();
        endAndAwaitCalm();
    }

    @Test
    void aSlowMarketFillsItsOwnTwoPoolsAndTheOtherRoutesStayWell() {
        service.ok("PUT", "/demo/slow-market");

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(List.of("quotes", "charts"))
                        .allSatisfy(pool -> assertThat(findings(pool, "code")).isNotEmpty()));

        service.ok("POST", "/accounts/7/reports");
        assertThat(service.get("/accounts/7/reports")).contains("valueAtRisk");
        assertThat(findings("reports", "code")).isEmpty();
        endAndAwaitCalm();
        service.ok("GET", "/quotes/ACME");
        service.ok("GET", "/charts/ACME");
    }

    @ParameterizedTest
    @CsvSource({"full-server, tomcat, /documents/{number}", "full-connection-pool, dataSource, /statements/{account}"})
    void aPoolThatIsOnlyObservedNamesTheRouteAndTheLine(String trouble, String pool, String route) {
        String path = "$.observed." + pool + ".findings[?(@.code == 'saturated')].message";
        service.ok("PUT", "/demo/" + trouble);

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(JsonPath.<List<String>>read(service.get("/actuator/executors"), path))
                        .singleElement()
                        .asString()
                        .contains(route, "Archive.fetch(Archive.java:", "To fence it in"));

        endTheTroubles();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(JsonPath.<List<String>>read(service.get("/actuator/executors"), path))
                        .isEmpty());
    }

    @Test
    void anUnknownTroubleIsAnsweredWithTheChoices() {
        HttpResponse<String> response = service.send("PUT", "/demo/fire").join();

        assertThat(response.statusCode()).isEqualTo(404);
        assertThat(response.body()).contains("starvation, stalled, slow-dependency, saturated");
    }

    @Test
    void aCallerOnAnotherMachineStartsNothing(@Autowired DemoController demo) throws Exception {
        MockMvcBuilders.standaloneSetup(demo)
                .build()
                .perform(put("/demo/stalled").remoteAddress("192.0.2.1"))
                .andExpect(status().isForbidden());

        assertThat(demo.current()).isEmpty();
    }

    private void stage(Map<String, String> troubleOfPool) {
        troubleOfPool.values().forEach(code -> service.ok("PUT", "/demo/" + code));
        await().atMost(PATIENCE)
                .untilAsserted(() -> troubleOfPool.forEach((pool, code) ->
                        assertThat(findings(pool, "code")).as(pool).contains(code)));
    }

    private void endAndAwaitCalm() {
        endTheTroubles();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(findings("*", "code")).isEmpty());
        service.ok("POST", "/accounts/1/reports");
    }

    private List<String> findings(String pool, String field) {
        return JsonPath.read(service.get("/actuator/executors"), "$.pools." + pool + ".findings[*]." + field);
    }
}
