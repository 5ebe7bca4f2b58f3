package dev.governedexecutors.autoconfigure.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Page;
import dev.governedexecutors.autoconfigure.observed.Service;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.HandlerMethod;
import tools.jackson.databind.json.JsonMapper;

@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class RefusalOverHttpTest {
    private static final int CAUGHT_BY_ADVICE = 418;
    private static final int CAUGHT_BY_CONTROLLER = 417;

    @Parameter
    WebApplicationType stack;

    private final List<Held> held = new ArrayList<>();
    private Service service;

    @AfterEach
    void stop() {
        held.forEach(Held::close);
        service.close();
    }

    @Test
    void aRefusalIs503HoweverItIsWrappedAndOtherFailuresStay500() throws Exception {
        start(List.of());

        assertAll503(everyRefusal());
        assert503(service.get("/cyclic"));
        assert503(service.get("/thrown", "text/html"));
        assertStatus(500, List.of("/failure", "/foreign"));
        if (stack == SERVLET) {
            assert503(service.get("/half-written"));
        }
    }

    @Test
    void theServersOwnMetricsCountARefusalAsA503() throws Exception {
        start(List.of());
        assertAll503(everyRefusal());

        MeterRegistry registry = service.context().getBean(MeterRegistry.class);
        await().untilAsserted(
                        () -> assertThat(registry.get("http.server.requests").tag("status", "503").timers().stream()
                                        .mapToLong(Timer::count)
                                        .sum())
                                .isEqualTo(everyRefusal().size()));
    }

    @Test
    void catchAllsAndHandlersOfTheWrapperTakeEverythingButRefusals() throws Exception {
        start(List.of(CatchAllAdvice.class, CatchingController.class), "spring.main.lazy-initialization=true");

        assertAll503(everyRefusal());
        assertAll503(under("/catching", "/cyclic"));
        assertStatus(CAUGHT_BY_ADVICE, List.of("/failure", "/foreign"));
        assertStatus(CAUGHT_BY_CONTROLLER, List.of("/catching/failure", "/catching/foreign"));
    }

    @Test
    void anAdviceThatNamesTheRefusalWinsOverUsAndOverCatchAllsAheadOfIt() throws Exception {
        start(List.of(CatchAllAdvice.class, CatchingController.class, BusyAdvice.class));

        assertStatus(429, everyRefusal());
        assertStatus(429, under("/catching"));
        assertStatus(CAUGHT_BY_ADVICE, List.of("/failure"));
        assert503(service.get("/cyclic"));
    }

    @Test
    void aControllersOwnHandlerWinsForThatControllerAlone() throws Exception {
        start(List.of(CatchAllAdvice.class, NamingController.class, ScopedAdvice.class, CatchingController.class));

        assertStatus(429, under("/naming"));
        assertThat(service.get("/naming/nested").body()).isEqualTo("payroll in nested");
        assertStatus(409, under("/catching"));
        assertAll503(everyRefusal());
    }

    @Test
    void aHandlerThatNamesTheRefusalAndThenThrowsLeavesThe503() throws Exception {
        start(List.of(CatchAllAdvice.class, RethrowingAdvice.class));

        assertAll503(everyRefusal());
    }

    @Test
    void aRequestInFlightCanStillSubmitAfterGracefulShutdownHasBegun() throws Exception {
        service = Service.start(stack, List.of(SlowController.class), "executors.pools.roomy.max-size=1");
        SlowController controller = service.context().getBean(SlowController.class);
        int port = service.port();
        FutureTask<HttpResponse<String>> response = new FutureTask<>(() -> service.get("/slow"));
        new Thread(response).start();
        controller.arrived.join();

        Thread closing = new Thread(service::close);
        closing.start();
        await().atMost(Duration.ofSeconds(20))
                .until(() -> catchThrowable(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                        instanceof ConnectException);
        controller.proceed.complete(null);

        assertThat(response.get().statusCode()).isEqualTo(200);
        assertThat(response.get().body()).isEqualTo("roomy-1");
        closing.join();
    }

    private void start(List<Class<?>> handlers, String... properties) throws InterruptedException {
        List<Class<?>> beans = new ArrayList<>(List.of(Routes.class));
        beans.addAll(handlers);
        List<String> settings = new ArrayList<>(List.of(
                "server.shutdown=immediate",
                "executors.default-pool=payroll",
                "executors.defaults.max-size=1",
                "executors.defaults.queue-capacity=0",
                "executors.pools.payroll.rejection-policy=abort",
                "executors.pools.discarding.rejection-policy=discard",
                "executors.pools.roomy.queue-capacity=10"));
        settings.addAll(List.of(properties));
        service = Service.start(stack, beans, settings.toArray(String[]::new));
        held.add(new Held(service.pool("payroll"), 1));
        held.add(new Held(service.pool("discarding"), 1));
    }

    private List<String> everyRefusal() {
        return under("", "/functional", "/functional-body", "/filter");
    }

    /** The paths of a controller's methods that end in a refusal. */
    private List<String> under(String prefix, String... more) {
        List<String> paths =
                new ArrayList<>(List.of("/thrown", "/nested", "/status", "/future", "/discarded", "/mono"));
        if (stack == SERVLET) {
            paths.add("/callable");
        }
        paths.addAll(List.of(more));
        return paths.stream().map(prefix::concat).toList();
    }

    private void assertStatus(int status, List<String> paths) throws Exception {
        for (String path : paths) {
            assertThat(service.get(path).statusCode()).as(path).isEqualTo(status);
        }
    }

    private void assertAll503(List<String> paths) throws Exception {
        for (String path : paths) {
            assert503(service.get(path));
        }
    }

    /** The body is the manual's, so it holds nothing of the pool or the exception. */
    private static void assert503(HttpResponse<String> response) throws Exception {
        assertThat(response.statusCode()).as(response.uri().getPath()).isEqualTo(503);
        long seconds = response.headers().firstValueAsLong("Retry-After").orElseThrow();
        JsonMapper json = JsonMapper.shared();
        assertThat(seconds).isPositive();
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(response.headers().firstValue("Cache-Control")).hasValue("no-store");
        assertThat(response.headers().firstValue("X-Kept")).hasValue("yes");
        assertThat(json.readTree(response.body()))
                .isEqualTo(
                        json.readTree(Page.of("requests.md").block("json").replace("in 1 s", "in " + seconds + " s")));
    }

    @RestControllerAdvice
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static class CatchAllAdvice {
        @ExceptionHandler({Exception.class, RuntimeException.class, UncheckedIOException.class})
        ResponseEntity<String> anything() {
            return ResponseEntity.status(CAUGHT_BY_ADVICE).body("caught");
        }
    }

    @RestControllerAdvice(assignableTypes = CatchingController.class)
    static class ScopedAdvice {
        @ExceptionHandler({Exception.class, TaskRejectedException.class})
        ResponseEntity<String> refusalAmongOthers() {
            return ResponseEntity.status(409).body("scoped");
        }
    }

    @RestControllerAdvice
    static class RethrowingAdvice {
        @ExceptionHandler
        void notMine(TaskRejectedException refused) {
            throw refused;
        }
    }

    @RequestMapping("/catching")
    static class CatchingController extends Routes {
        @ExceptionHandler({Throwable.class, IllegalArgumentException.class})
        ResponseEntity<String> anything() {
            return ResponseEntity.status(CAUGHT_BY_CONTROLLER).body("caught");
        }
    }

    @RequestMapping("/naming")
    static class NamingController extends CatchingController {
        @ExceptionHandler
        ResponseEntity<String> busy(TaskRejectedException refused, HandlerMethod method) {
            return ResponseEntity.status(429)
                    .body(((Refusal) refused).pool() + " in "
                            + method.getMethod().getName());
        }
    }

    @RestController
    static class SlowController {
        final CompletableFuture<Void> arrived = new CompletableFuture<>();
        final CompletableFuture<Void> proceed = new CompletableFuture<>();

        @Autowired
        private GovernedExecutors executors;

        @GetMapping("/slow")
        CompletableFuture<String> slow() {
            arrived.complete(null);
            return proceed.thenCompose(now -> executors
                    .find("roomy")
                    .orElseThrow()
                    .submit(() -> Thread.currentThread().getName()));
        }
    }
}
