package dev.governedexecutors.autoconfigure.internal.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.REACTIVE;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Service;
import dev.governedexecutors.autoconfigure.page.ExecutorsPageEndpoint;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Point;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The page in one real browser. The shared service has 200 pools, a context path and a strict policy. */
@SuppressWarnings("try")
class LivePageTest {
    private static final String EXPOSED = """
            management.endpoints.web.exposure.include=executors,executorsui
            """.strip();
    private static final String DATA = "/shop/actuator/executors";
    private static final JsonMapper JSON = new JsonMapper();

    private static ChromeDriver browser;
    private static Service service;
    private static Front front;

    /** Not in BeforeAll, where a missing browser would leave no skipped test in the totals. */
    @BeforeEach
    void start() {
        if (browser == null) {
            browser = Chromium.start();
            Stream<String> settings = Stream.of(
                    EXPOSED,
                    "server.servlet.context-path=/shop",
                    "executors.endpoint.writable=true",
                    "executors.pools.reports.max-size=2",
                    "executors.pools.reports.queue-capacity=1");
            Stream<String> more = IntStream.range(1, 200).mapToObj(n -> "executors.pools.batch-" + n + ".max-size=4");
            service = Service.start(
                    SERVLET, List.of(Front.class), Stream.concat(settings, more).toArray(String[]::new));
            front = service.context().getBean(Front.class);
        }
        front.answer = null;
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
        if (service != null) {
            service.close();
        }
    }

    @Test
    void aPoolThatFillsUpComesFirstWithItsFiguresAndKeepsTheFocus() throws Exception {
        openShared();
        assertThat(browser.findElements(By.cssSelector("#pools article"))).hasSize(200);
        assertThat(text("#pools h3")).isEqualTo("batch-1");
        type("/");
        type("REP", Keys.ARROW_DOWN, Keys.ENTER);
        assertThat(browser.findElements(By.cssSelector("#pools article:not([hidden])")))
                .hasSize(1);
        browser.executeScript(
                "const f = document.getElementById('filter'); f.value = ''; f.dispatchEvent(new Event('input'))");

        GovernedExecutor reports = service.pool("reports");
        try (Held held = new Held(reports, 2)) {
            reports.execute(() -> {});
            assertThat(reports.tryExecute(() -> {})).isFalse();

            soon(() -> assertThat(text("#pools article"))
                    .startsWith("reports")
                    .contains("2 of 2", "1 of 1", "1 queue-full")
                    .containsPattern("last \\d+ s: 1 rejected"));
            assertThat(browser.switchTo().activeElement().getAccessibleName()).startsWith("reports");
            assertThat(browser.findElement(By.cssSelector("#pools .active .line"))
                            .getDomAttribute("d"))
                    .as("from empty to full")
                    .contains(",26.0")
                    .endsWith("120.0,2.0");
        }
    }

    @Test
    void findingsComeWorstFirstAsTextInEitherSchemeUnderAStrictPolicy() throws Exception {
        String markup = "<img src=x> & <b>naïve</b>";
        ObjectNode body = calmBody();
        body.withObject("/pools").set(markup, body.at("/pools/batch-1").deepCopy());
        addFinding(body.withObject("/pools").withObjectProperty(markup), "saturated", markup);
        addFinding(body.withObject("/pools/batch-77"), "stalled", "Nothing finishes.");
        addFinding(body.withObject("/ungoverned/legacy").put("type", markup), "unbounded-queue", "No bound.");
        body.withObject("/pools/batch-90").put("oldestWaitMillis", 18_000);
        front.answer = new Answer(200, body.toString());
        browser.get("about:blank");
        browser.manage().logs().get("browser");

        openShared();

        assertThat(text("main article")).startsWith("batch-77").contains("stalled", "since", "Nothing finishes.");
        assertThat(text("#pools article:nth-child(2) h3")).isEqualTo(markup);
        assertThat(text("#pools article:nth-child(2) li p")).isEqualTo(markup);
        assertThat(text("#pools article:nth-child(3)")).contains("batch-90", "a task has waited 18 s");
        assertThat(text("#headline")).matches("3 of \\d+ pools need attention");
        assertThat(text("#others")).contains("legacy", markup, "unbounded-queue");
        assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
        assertThat(background("light")).isEqualTo("rgba(245, 246, 248, 1)");
        assertThat(background("dark")).isEqualTo("rgba(18, 21, 27, 1)");
        assertThat(browser.manage().logs().get("browser").getAll())
                .map(LogEntry::getMessage)
                .filteredOn(line -> !line.contains("favicon.ico"))
                .isEmpty();
    }

    /** The list as it is with no trouble, whatever other tests have done. */
    private static ObjectNode calmBody() throws Exception {
        ObjectNode body = (ObjectNode) JSON.readTree(service.get(DATA).body());
        body.withObject("/pools/reports").putArray("findings");
        body.withObject("/pools/reports").putArray("history");
        return body;
    }

    @Test
    void aTroubleThatHasEndedStaysOnTheTimelineWithTheRuleToPaste() throws Exception {
        ObjectNode body = calmBody();
        ObjectNode tomcat = body.withObject("/observed/tomcat").put("fence", "executors:\n  pools: {}");
        tomcat.putArray("history")
                .addObject()
                .put("code", "saturated")
                .put("message", "All 200 threads were busy.")
                .put("since", "2026-01-01T03:00:00Z")
                .put("until", "2026-01-01T03:00:42Z");
        front.answer = new Answer(200, body.toString());
        openShared();

        assertThat(text("#headline")).startsWith("No findings now");
        assertThat(text("#observed article")).startsWith("tomcat").contains("ok since", "of 200", "pools: {}");
        assertThat(text("#timeline")).contains("tomcat: saturated", "for 42 s");
        browser.findElement(By.cssSelector("#timeline summary")).click();
        assertThat(text("#timeline p")).isEqualTo("All 200 threads were busy.");
        browser.findElement(By.cssSelector("#observed button")).click();
        assertThat(browser.executeScript("return getSelection().toString()"))
                .asString()
                .startsWith("executors:");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void anObservedPoolInTroubleComesFirst() throws Exception {
        ObjectNode body = calmBody();
        addFinding(body.withObject("/observed/tomcat"), "saturated", "All 200 threads are busy.");
        front.answer = new Answer(200, body.toString());
        openShared();

        assertThat(text("main article")).startsWith("tomcat").contains("All 200 threads are busy.");
    }

    @Test
    void anOpenCardLeadsToTheChangeAndItsCommandMakesIt() throws Exception {
        GovernedExecutor pool = service.pool("batch-150");
        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            pool.submit(() -> {}).join();
            return pool.snapshot().diagnosis().advice() != null;
        });
        int advised = pool.snapshot().diagnosis().advice().maxSize();
        openShared();
        type("/");
        type("batch-150 policy abort", Keys.ARROW_DOWN, Keys.ENTER);
        String card = "#pools article:not([hidden]) ";

        try (Held held = new Held(pool, 1)) {
            soon(() -> assertThat(text(card + ".spots")).startsWith("1 × " + Held.class.getName()));
        }
        assertThat(text(card + ".advice")).contains("calls for a max-size of " + advised + ", and it is 4");
        assertThat(text(card + ".settings")).contains("max-size: 4 — defaultProperties");
        assertThat(text(card + ".yaml pre")).endsWith("    batch-150:\n      max-size: " + advised);
        String[] words = text(card + ".curl pre").split("'", -1);
        assertThat(service.post(URI.create(words[5]).getPath(), words[3]).statusCode())
                .isEqualTo(200);

        soon(() -> assertThat(text(card + ".changes")).contains("max-size was changed from 4 to " + advised));
    }

    @Test
    void theFocusStaysOnACardWhoseFindingClearsUnderAFilterForIt() throws Exception {
        ObjectNode body = calmBody();
        addFinding(body.withObject("/pools/batch-77"), "hot-key", "Tasks wait behind one key.");
        front.answer = new Answer(200, body.toString());
        openShared();
        type("/");
        type("behind one", Keys.ARROW_DOWN);

        body.withObject("/pools/batch-77").putArray("findings");
        front.answer = new Answer(200, body.toString());

        soon(() -> assertThat(browser.switchTo().activeElement().getAccessibleName())
                .startsWith("batch-77, ok"));
    }

    @Test
    void onAPhoneTheStaleNoticeStaysInView() {
        openShared();
        browser.manage().window().setSize(new Dimension(400, 800));
        try {
            browser.findElement(By.id("pause")).click();
            assertThat(browser.executeScript("""
                            scrollTo(0, 5000);
                            const box = document.getElementById('notice').getBoundingClientRect();
                            return scrollY > 0 && box.height > 0 && box.top >= 0 && box.bottom <= innerHeight""")).isEqualTo(true);
        } finally {
            browser.manage().window().setSize(new Dimension(1200, 900));
        }
    }

    @Test
    void figuresAreCalledStaleWhilePausedOrRefusedAndThePageRecovers() throws Exception {
        front.answer = new Answer(200, calmBody().toString());
        openShared();
        Point card = browser.findElement(By.cssSelector("#pools article")).getLocation();
        browser.findElement(By.id("pause")).click();
        assertThat(browser.findElement(By.cssSelector("#pools article")).getLocation())
                .isEqualTo(card);
        assertThat(text("#notice")).contains("Paused", "stale");

        front.answer = new Answer(403, "");
        type(Keys.ENTER);
        soon(() -> assertThat(text("#notice")).contains("Not allowed", DATA, "stale"));
        assertThat(text("#headline")).startsWith("Last seen");

        front.answer = null;
        soon(() -> assertThat(text("#notice")).isEmpty());
    }

    @Test
    void onWebFluxItFollowsAManagementPortAndMappedPathsAndSaysWhenTheServiceIsGone() {
        try (Service moved = Service.start(
                REACTIVE,
                List.of(),
                EXPOSED,
                // Tomcat and Netty are both on the class path, and each offers a management server.
                "spring.main.allow-bean-definition-overriding=true",
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.endpoints.web.base-path=/manage",
                "management.endpoints.web.path-mapping.executorsui=pages/pools",
                "management.endpoints.web.path-mapping.executors=data/pools",
                "spring.main.lazy-initialization=true",
                "executors.pools.mail.max-size=3")) {
            open(
                    moved.context().getEnvironment().getRequiredProperty("local.management.port", Integer.class),
                    "/manage/pages/pools");
            soon(() -> assertThat(text("#pools")).contains("mail", "0 of 3"));
            assertThat(browser.findElement(By.tagName("header")).getCssValue("position"))
                    .isEqualTo("sticky");
        }
        soon(() -> assertThat(text("#notice")).contains("Cannot reach", "stale"));
    }

    @Test
    void exposedAloneItSaysWhatElseToExpose() throws Exception {
        try (Service alone =
                Service.start(SERVLET, List.of(), "management.endpoints.web.exposure.include=executorsui")) {
            open(alone.port(), "/actuator/executorsui");

            assertThat(text("#notice")).contains("'executors'", "management.endpoints.web.exposure.include");
            assertThat(alone.get("/actuator/executorsui/other").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void itIsOffUnlessExposed() {
        WebApplicationContextRunner runner = new WebApplicationContextRunner()
                .withBean(GovernedExecutors.class, () -> service.context().getBean(GovernedExecutors.class))
                .withConfiguration(AutoConfigurations.of(ExecutorsPageAutoConfiguration.class));

        runner.run(context -> assertThat(context).doesNotHaveBean(ExecutorsPageEndpoint.class));
        runner.withPropertyValues(EXPOSED)
                .run(context -> assertThat(context).hasSingleBean(ExecutorsPageEndpoint.class));
    }

    private static void addFinding(ObjectNode owner, String code, String message) {
        owner.putArray("findings")
                .addObject()
                .put("code", code)
                .put("message", message)
                .put("since", "2026-01-01T03:00:00Z");
    }

    private static String background(String scheme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        return browser.findElement(By.tagName("body")).getCssValue("background-color");
    }

    private static void openShared() {
        open(service.port(), DATA + "ui");
        soon(() -> assertThat(text("#freshness")).contains("live"));
    }

    private static void open(int port, String path) {
        browser.get("http://127.0.0.1:" + port + path);
    }

    private static void type(CharSequence... keys) {
        browser.switchTo().activeElement().sendKeys(keys);
    }

    private static String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getText();
    }

    private static void soon(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
    }

    record Answer(int status, String body) {}

    /** Sets the policy, as Spring Security would, and can answer in the endpoint's place. */
    static class Front implements Filter {
        volatile Answer answer;

        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            HttpServletResponse http = (HttpServletResponse) response;
            http.setHeader("Content-Security-Policy", "default-src 'self'; require-trusted-types-for 'script'");
            http.setHeader("X-Content-Type-Options", "nosniff");
            Answer canned = answer;
            if (canned != null && ((HttpServletRequest) request).getRequestURI().equals(DATA)) {
                http.setStatus(canned.status());
                http.setContentType("application/json;charset=UTF-8");
                http.getWriter().write(canned.body());
            } else {
                chain.doFilter(request, response);
            }
        }
    }
}
