package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot.Tasks;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.tomcat.websocket.server.WsSci;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.filter.UrlHandlerFilter;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.server.WebSocketService;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.WebFilter;
import org.springframework.web.socket.config.annotation.EnableWebSocket;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;
import org.springframework.web.socket.server.jetty.JettyRequestUpgradeStrategy;
import org.springframework.web.socket.server.standard.StandardWebSocketUpgradeStrategy;
import org.springframework.web.socket.server.support.DefaultHandshakeHandler;
import reactor.core.publisher.Flux;

/** The rules of {@code requests.yml}, on each server. */
class RequestRulesTest {
    private static final String ORIGIN = "https://shop.example";

    @RestController
    static class Routes {
        final BlockingQueue<CompletableFuture<String>> held = new LinkedBlockingQueue<>();
        final AtomicInteger reached = new AtomicInteger();

        @Autowired
        GovernedExecutor orders;

        @Autowired
        GovernedExecutor exports;

        @CrossOrigin(ORIGIN)
        @RequestMapping({"/quotes/{id}", "/orders/{id}", "/exports/{id}", "/other"})
        String any() {
            reached.incrementAndGet();
            return "ok";
        }

        @GetMapping("/orders/hold")
        CompletableFuture<String> hold() {
            CompletableFuture<String> answer = new CompletableFuture<>();
            held.add(answer);
            return answer;
        }

        @GetMapping(path = "/orders/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> events() {
            return Flux.just("first").concatWith(Flux.never());
        }

        @GetMapping(path = "/orders/download", produces = MediaType.APPLICATION_NDJSON_VALUE)
        Flux<Long> download() {
            return Flux.interval(Duration.ofMillis(2)).onBackpressureDrop();
        }

        @GetMapping("/orders/status/{code}")
        String status(@PathVariable int code) {
            throw new ResponseStatusException(HttpStatus.valueOf(code));
        }

        @GetMapping("/orders/own-task")
        CompletableFuture<String> ownTask() {
            return orders.submit(() -> "ran");
        }
    }

    private static App start(SpringApplicationBuilder application, String... more) {
        return new App(application
                .sources(Routes.class)
                .properties(more)
                .run(
                        "--spring.config.additional-location=classpath:requests.yml",
                        "--executors.defaults.queue-capacity=0",
                        "--executors.pools.quotes.max-size=1",
                        "--executors.pools.orders.max-size=1",
                        "--executors.pools.orders.max-wait=1h",
                        "--executors.pools.exports.queue-capacity=0"));
    }

    private static int status(App app, String method, String path) {
        return App.send(app.request(path).method(method, BodyPublishers.noBody()))
                .join()
                .statusCode();
    }

    @ParameterizedTest
    @EnumSource
    void theFirstRuleThatMatchesDecidesAndARefusalHasItsRoutesCorsHeaders(Server server) {
        try (App app =
                start(server.application(), "server.servlet.context-path=/shop", "spring.webflux.base-path=/shop")) {
            List<Gate> gates = List.of(app.fill("quotes"), app.fill("exports"));

            HttpResponse<String> refused = App.send(
                            app.request("/shop/quotes/1").header("Origin", ORIGIN))
                    .join();

            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            assertThat(refused.headers().allValues("Access-Control-Allow-Origin"))
                    .containsExactly(ORIGIN);
            assertThat(List.of(status(app, "GET", "/shop/exports/1"), status(app, "HEAD", "/shop/exports/1")))
                    .containsOnly(503);
            assertThat(List.of(
                            status(app, "POST", "/shop/exports/1"),
                            status(app, "GET", "/shop/quotes/health"),
                            status(app, "GET", "/shop/orders/1"),
                            status(app, "GET", "/shop/other"),
                            App.send(app.request("/shop/quotes/1")
                                            .method("OPTIONS", BodyPublishers.noBody())
                                            .headers("Origin", ORIGIN, "Access-Control-Request-Method", "GET"))
                                    .join()
                                    .statusCode()))
                    .containsOnly(200);
            gates.forEach(Gate::open);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRequestHoldsItsSlotUntilItsResponseIsCompleteAndWaitsByPriority(Server server) throws Exception {
        try (App app = start(server.application())) {
            GovernedExecutor orders = app.pool("orders");
            assertThat(app.get("/orders/own-task").statusCode()).isEqualTo(503);
            Tasks before = app.tasks("orders");
            orders.reconfigure(settings -> settings.queueCapacity(1));
            assertThat(app.get("/orders/own-task").statusCode()).isEqualTo(503);
            assertThat(app.tasks("orders").failed() - before.failed()).isOne();
            var holding = App.send(app.request("/orders/hold"));
            CompletableFuture<String> answer = app.bean(Routes.class).held.take();
            var ordinary = App.send(app.request("/orders/1"));
            until(() -> orders.snapshot().queued() == 1);

            var checkout = App.send(app.request("/orders/checkout"));

            assertThat(ordinary.join().statusCode()).isEqualTo(503);
            assertThat(checkout).isNotDone();
            answer.complete("done");
            assertThat(List.of(holding.join().body(), checkout.join().body())).containsExactly("done", "ok");
            for (int code : List.of(404, 502)) {
                assertThat(app.tasks("orders").dropped()).isOne();
                assertThat(app.get("/orders/status/" + code).statusCode()).isEqualTo(code);
            }
            assertThat(app.tasks("orders"))
                    .extracting(Tasks::succeeded, Tasks::failed)
                    .containsExactly(3L, 3L);
        }
    }

    @EnableWebSocket
    static class ServletSockets implements WebSocketConfigurer {
        @Value("${server-library}")
        String server;

        /** With both servers on the class path, Boot 3.5 sets up WebSockets for Jetty alone. */
        @Bean
        static ServletContextInitializer tomcatSockets(@Value("${server-library}") String library) {
            return servlets -> {
                if (library.equals("tomcat") && SpringBootVersion.getVersion().startsWith("3.")) {
                    new WsSci().onStartup(Set.of(), servlets);
                }
            };
        }

        @Override
        public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
            registry.addHandler(new TextWebSocketHandler(), "/orders/live/socket")
                    // Spring would choose by the class path, which has every server.
                    .setHandshakeHandler(new DefaultHandshakeHandler(
                            server.equals("jetty")
                                    ? new JettyRequestUpgradeStrategy()
                                    : new StandardWebSocketUpgradeStrategy()));
        }
    }

    static class ReactiveSockets implements WebFluxConfigurer {
        @Override
        public WebSocketService getWebSocketService() {
            return new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy());
        }

        @Bean
        SimpleUrlHandlerMapping sockets() {
            return new SimpleUrlHandlerMapping(
                    Map.of("/orders/live/socket", (WebSocketHandler)
                            session -> session.receive().then()),
                    -1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEventStreamAnUpgradeAndAClientThatLeavesFreeTheSlot(Server server) throws Exception {
        try (App app = start(server.application(server.isServlet() ? ServletSockets.class : ReactiveSockets.class))) {
            try (Socket stream = open(app, "/orders/events")) {
                assertThat(statusLine(stream)).contains("200");
                assertThat(app.tasks("orders").succeeded()).isOne();
            }
            URI address = URI.create(
                    app.request("/orders/live/socket").build().uri().toString().replace("http", "ws"));
            WebSocket socket = App.result(
                    HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, new WebSocket.Listener() {}));
            assertThat(app.tasks("orders").succeeded()).isEqualTo(2);
            socket.abort();

            try (Socket download = open(app, "/orders/download")) {
                assertThat(statusLine(download)).contains("200");
                assertThat(app.pool("orders").snapshot().active()).isOne();
            }
            assertThat(app.tasks("orders"))
                    .extracting(Tasks::submitted, Tasks::failed)
                    .containsExactly(3L, 0L);
        }
    }

    /** An HTTP client would tidy the URL, or refuse to send it. */
    private static Socket open(App app, String target) throws IOException {
        Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), app.request("/").build().uri().getPort());
        socket.setSoTimeout((int) App.PATIENCE.toMillis());
        socket.getOutputStream()
                .write(("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    private static String statusLine(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8)).readLine();
    }

    @Controller
    static class ServletRewrites {
        @Bean
        UrlHandlerFilter slashes() {
            return UrlHandlerFilter.trailingSlashHandler("/**").wrapRequest().build();
        }

        @GetMapping("/old")
        String old() {
            return "forward:/api/quotes/1";
        }
    }

    static class ReactiveRewrites {
        @Bean
        @Order(0)
        WebFilter renames() {
            return (exchange, chain) -> chain.filter(
                    exchange.getRequest().getPath().value().equals("/api/old")
                            ? exchange.mutate()
                                    .request(request -> request.path("/api/quotes/1"))
                                    .build()
                            : exchange);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "TOMCAT, path-pattern-parser",
        "TOMCAT, ant-path-matcher",
        "JETTY, path-pattern-parser",
        "JETTY, ant-path-matcher",
        "NETTY, path-pattern-parser"
    })
    void noSpellingOfAUrlThatReachesAControllerGetsPastItsRule(Server server, String matcher) throws Exception {
        assumeTrue(
                matcher.startsWith("path") || SpringBootVersion.getVersion().startsWith("3."),
                "Boot 4.2 has no other matcher.");
        try (App app = start(
                server.application(server.isServlet() ? ServletRewrites.class : ReactiveRewrites.class),
                "spring.mvc.servlet.path=/api",
                "spring.webflux.base-path=/api",
                "spring.mvc.pathmatch.matching-strategy=" + matcher)) {
            List<String> spellings = List.of(
                    "/api/quotes/1",
                    "/api/quotes/1/",
                    "/api/%71uotes/1",
                    "/api/quotes;a=b/1",
                    "/api/quotes/1;a=b",
                    "/api//quotes/1",
                    "//api/quotes/1",
                    "/api/quotes//1",
                    "/api/./quotes/1",
                    "/api/other/../quotes/1",
                    "/api/other/%2e%2e/quotes/1",
                    "/api/quotes/health/../1",
                    "/api/actuator/../quotes/1",
                    "/api;a=b/quotes/1",
                    "/%61pi/quotes/1",
                    "/api/QUOTES/1",
                    "/api/quotes%2f1",
                    "/api/quotes/1?x=/quotes/health",
                    "/api/quotes/1.json",
                    "/api/old",
                    "http://localhost/api/quotes/1");
            AtomicInteger reached = app.bean(Routes.class).reached;
            for (String spelling : spellings) {
                app.tasks("quotes");
                try (Socket socket = open(app, spelling)) {
                    assertThat(statusLine(socket)).startsWith("HTTP");
                }
            }
            assertThat(reached.getAndSet(0)).isGreaterThan(6);
            app.tasks("quotes");
            Gate gate = app.fill("quotes");

            for (String spelling : spellings) {
                try (Socket socket = open(app, spelling)) {
                    assertThat(statusLine(socket)).as(spelling).doesNotContain("200");
                }
            }

            assertThat(reached).hasValue(0);
            gate.open();
        }
    }

    private static CorsConfiguration anyMethodFromTheShop() {
        CorsConfiguration cors = new CorsConfiguration();
        cors.addAllowedOrigin(ORIGIN);
        cors.addAllowedMethod("*");
        return cors;
    }

    @EnableWebSecurity
    static class ServletSecurity {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.cors(cors -> cors.configurationSource(request -> anyMethodFromTheShop()))
                    .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }
    }

    @EnableWebFluxSecurity
    static class ReactiveSecurity {
        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http) {
            return http.cors(cors -> cors.configurationSource(exchange -> anyMethodFromTheShop()))
                    .authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
                    .build();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TOMCAT", "JETTY", "NETTY"})
    void aRefusalComesBeforeSecurityWithItsCorsHeadersAndIsObserved(Server server) throws Exception {
        try (App app = start(
                server.application(server.isServlet() ? ServletSecurity.class : ReactiveSecurity.class),
                "features=actuator")) {
            assertThat(app.get("/orders/hold").statusCode()).isIn(401, 302);
            assertThat(app.tasks("orders").succeeded()).isOne();
            Gate gate = app.fill("orders");

            HttpResponse<String> refused = App.send(app.request("/orders/hold").header("Origin", ORIGIN))
                    .join();

            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().allValues("Access-Control-Allow-Origin"))
                    .containsExactly(ORIGIN);
            until(() -> app.bean(MeterRegistry.class)
                            .find("http.server.requests")
                            .tag("status", "503")
                            .timer()
                    != null);
            gate.open();
        }
    }

    @ParameterizedTest
    @CsvSource({"TOMCAT, false", "TOMCAT, true", "NETTY, false", "NETTY, true"})
    void actuatorAndItsProbesAreNeverLimited(Server server, boolean ownPort) {
        SpringApplicationBuilder application = server.application()
                .properties(
                        "features=actuator",
                        "management.endpoints.web.exposure.include=health,executors",
                        "management.endpoint.health.probes.enabled=true",
                        "management.endpoint.health.probes.add-additional-paths=true",
                        "executors.pools.all.max-size=1",
                        "executors.pools.all.queue-capacity=0",
                        "executors.requests[0].path=/**",
                        "executors.requests[0].pool=all");
        try (App app = ownPort
                ? App.start(application, "management.server.port=0", "management.server.address=127.0.0.1")
                : App.start(application)) {
            String management = "http://127.0.0.1:"
                    + app.context()
                            .getEnvironment()
                            .getProperty(ownPort ? "local.management.port" : "local.server.port");
            Gate gate = app.fill("all");

            assertThat(app.get("/anything").statusCode()).isEqualTo(503);
            assertThat(app.get("/readyz").statusCode()).isEqualTo(200);
            assertThat(List.of("/actuator", "/actuator/health/liveness", "/actuator/executors/all"))
                    .allSatisfy(path -> assertThat(App.send(HttpRequest.newBuilder(URI.create(management + path)))
                                    .join()
                                    .statusCode())
                            .isEqualTo(200));
            gate.open();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TOMCAT", "JETTY"})
    void waitingRequestsHoldAtMostHalfOfTheServersThreads(Server server) {
        try (App app =
                start(server.application(), "server." + server.name().toLowerCase(Locale.ROOT) + ".threads.max=20")) {
            GovernedExecutor orders = app.pool("orders");
            Gate gate = app.fill("orders");
            orders.reconfigure(settings -> settings.queueCapacity(100)
                    .maxWait(PoolSettings.NONE)
                    .rejectionPolicy(RejectionPolicy.BLOCK)
                    .blockTimeout(PoolSettings.NONE));

            var requests = IntStream.range(0, 30)
                    .mapToObj(i -> App.send(app.request("/orders/1")))
                    .toList();

            until(() -> orders.snapshot().tasks().submitted() == 31);
            assertThat(orders.snapshot().queued()).isEqualTo(10);
            assertThat(app.get("/other").body()).isEqualTo("ok");
            gate.open();
            assertThat(requests)
                    .filteredOn(request -> request.join().statusCode() == 200)
                    .hasSize(10);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TOMCAT", "NETTY"})
    void theHeadersForATenantAndADeadlineApply(Server server) {
        try (App app = App.start(
                server.application(),
                "executors.pools.api.max-size=1",
                "executors.pools.api.queue-capacity=2",
                "executors.pools.api.tenant-share=50%",
                "executors.pools.api.max-wait=1h",
                "executors.pools.api.deadline-header=X-Deadline",
                "executors.requests[0].path=/**",
                "executors.requests[0].pool=api",
                "executors.requests[0].tenant-header=X-Tenant")) {
            GovernedExecutor api = app.pool("api");
            assertThat(App.send(app.request("/").header("X-Deadline", "0"))
                            .join()
                            .statusCode())
                    .isEqualTo(503);
            Gate gate = new Gate();
            api.execute(gate);
            String longName = "acme".repeat(32);
            var first = App.send(app.request("/").header("X-Tenant", longName));
            until(() -> api.snapshot().queued() == 1);

            assertThat(App.send(app.request("/").header("X-Tenant", longName + ", which is cut"))
                            .join()
                            .statusCode())
                    .isEqualTo(503);

            gate.open();
            assertThat(first.join().statusCode()).isEqualTo(404);
            assertThat(api.snapshot().tasks().rejections())
                    .containsOnlyKeys(Refusal.Reason.DEADLINE, Refusal.Reason.TENANT_SHARE);
        }
    }
}
