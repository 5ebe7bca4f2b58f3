package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.governedexecutors.GovernedExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.logging.log4j.ThreadContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** A service under the real OpenTelemetry and TransmittableThreadLocal agents, which logs through Log4j 2. */
class AgentsTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static String output;

    @BeforeAll
    static void runTheService() throws Exception {
        Path agents = Path.of(System.getProperty("agents"));
        List<String> classPath = Stream.concat(
                        Jvm.CLASS_PATH.stream().filter(jar -> !jar.matches(".*(logback-|log4j-to-slf4j).*")),
                        Stream.of("log4j-core.jar", "log4j-slf4j2-impl.jar")
                                .map(jar -> agents.resolve(jar).toString()))
                .toList();
        assertThat(classPath).noneMatch(jar -> jar.contains("opentelemetry"));
        Jvm service = Jvm.run(
                List.of(
                        "-javaagent:" + agents.resolve("transmittable-thread-local.jar"),
                        "-Xbootclasspath/a:" + agents.resolve("transmittable-thread-local.jar"),
                        "-javaagent:" + agents.resolve("opentelemetry-javaagent.jar"),
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none"),
                classPath,
                Traced.class);
        output = service.output();
        assertThat(service.status()).as(output).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"async", "submit", "execute", "supply", "stage", "async-stage", "schedule"})
    void aTaskHasItsRequestsTraceValueAndStack(String way) {
        assertThat(output).contains(way + ": trace " + TRACE + ", value acme, stack [order]\n");
    }

    @Test
    void aStageOfAnotherFutureHasOnlyTheTrace() {
        assertThat(output).contains("foreign: trace " + TRACE + ", value null, stack []\n");
    }

    @Test
    void theNextTaskHasNoneOfThem() {
        assertThat(output)
                .containsPattern("afterwards: trace \\w{32}, value null, stack \\[]")
                .doesNotContain("afterwards: trace " + TRACE);
    }

    static class Worker {
        @Async("work")
        CompletableFuture<String> call(Supplier<String> body) {
            return CompletableFuture.completedFuture(body.get());
        }
    }

    @RestController
    static class Traced {
        private static final TransmittableThreadLocal<String> VALUE = new TransmittableThreadLocal<>();
        private static App app;

        public static void main(String[] arguments) {
            app = App.start(
                    App.with(Traced.class, Worker.class).web(WebApplicationType.SERVLET),
                    "executors.pools.work.max-size=1",
                    "executors.pools.clock.kind=scheduled");
            for (String way : "async submit execute supply stage async-stage schedule foreign".split(" ", -1)) {
                System.out.println(way + ": " + fetch("/via/" + way));
            }
            System.out.println(
                    "afterwards: " + app.pool("work").submit(Traced::look).join());
            app.close();
        }

        /** A plain socket, since the agent would put a trace of its own into any HTTP client's request. */
        private static String fetch(String path) {
            URI server = app.request(path).build().uri();
            try (java.net.Socket socket = new java.net.Socket(server.getHost(), server.getPort())) {
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.0\r\ntraceparent: 00-" + TRACE
                                        + "-b7ad6b7169203331-01\r\n\r\n")
                                .getBytes(StandardCharsets.UTF_8));
                return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                        .split("\r\n\r\n", 2)[1];
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The trace is the one that an outgoing call carries. It leaves an entry on the stack, as a careless task would. */
        private static String look() {
            try {
                HttpURLConnection call = (HttpURLConnection)
                        app.request("/echo").build().uri().toURL().openConnection();
                String seen = "trace " + new String(call.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                        + ", value " + VALUE.get() + ", stack "
                        + ThreadContext.getImmutableStack().asList();
                ThreadContext.push("left behind");
                return seen;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @GetMapping("/echo")
        String echo(@RequestHeader("traceparent") String parent) {
            return parent.split("-", -1)[1];
        }

        @GetMapping("/via/{way}")
        String via(@PathVariable String way) throws Exception {
            GovernedExecutor pool = app.pool("work");
            CompletableFuture<String> seen = new CompletableFuture<>();
            Runnable task = () -> seen.complete(look());
            Gate gate = new Gate();
            VALUE.set("acme");
            ThreadContext.push("order");
            try {
                switch (way) {
                    case "async" ->
                        seen.complete(app.bean(Worker.class).call(Traced::look).get());
                    case "submit" -> pool.submit(task);
                    case "execute" -> pool.execute(task);
                    case "supply" -> CompletableFuture.runAsync(task, pool);
                    case "stage" -> pool.submit(gate).thenRun(task);
                    case "async-stage" -> pool.submit(gate).thenRunAsync(task, pool);
                    case "schedule" -> ((TaskScheduler) app.pool("clock")).schedule(task, Instant.now());
                    default -> CompletableFuture.completedFuture("").thenRunAsync(task, pool);
                }
                gate.open();
                return seen.get();
            } finally {
                VALUE.remove();
                ThreadContext.clearStack();
            }
        }
    }
}
