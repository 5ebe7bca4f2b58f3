package dev.governedexecutors.autoconfigure.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.autoconfigure.GovernedTaskExecutor;
import dev.governedexecutors.autoconfigure.observed.Held;
import dev.governedexecutors.autoconfigure.observed.Service;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.WebAsyncTask;
import reactor.core.publisher.Mono;

/** Deadline headers, and requests whose task is lost. MVC's own timeout is off, so a request left waiting fails. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
@SuppressWarnings({"try", "FutureReturnValueIgnored"})
class DeadlinesOverHttpTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Service service;

    @Parameter
    WebApplicationType stack;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType stack) {
        service = Service.start(
                stack,
                List.of(Work.class, Mail.class),
                "server.shutdown=immediate",
                "spring.mvc.async.request-timeout=-1",
                "executors.default-pool=timed",
                "executors.defaults.max-size=1",
                "executors.pools.timed.deadline-header=X-Deadline",
                "executors.pools.timed.max-size=4",
                "executors.pools.expiring.deadline-header=X-Deadline",
                "executors.pools.expiring.deadline=100ms",
                "executors.pools.discarding.rejection-policy=discard",
                "executors.pools.discarding.queue-capacity=0",
                "executors.pools.evicting.rejection-policy=discard-oldest",
                "executors.pools.evicting.queue-capacity=1",
                "executors.pools.borrowing.queue-capacity=0",
                "executors.pools.stopping.queue-capacity=1",
                "executors.pools.impatient.max-size=20",
                "executors.pools.impatient.run-timeout=50ms");
        // Set live, since what a request sees of a pool must follow such a change.
        service.pool("borrowing").reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.CALLER_RUNS));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        service.close();
    }

    @Test
    void theHeaderReachesEveryWayOfSubmittingAndNoLaterRequest() throws Exception {
        List<String> paths =
                new ArrayList<>(Stream.of("execute", "try", "submit", "result", "all", "any", "view", "async")
                        .map(way -> "/way/" + way)
                        .toList());
        if (stack == WebApplicationType.SERVLET) {
            paths.add("/callable");
        }
        for (String path : paths) {
            assertThat(send(path, "0ms").join().statusCode()).as(path).isEqualTo(503);
            assertThat(service.get(path).statusCode()).as(path).isEqualTo(200);
            assertThat(send(path, "60000").join().statusCode()).as(path).isEqualTo(200);
        }
    }

    @Test
    void anUnusableHeaderIsIgnored() {
        for (String value : List.of("", "soon", "-5", "-5ms", "0.0", "1e3", "9999999999s", "9".repeat(400), "0, 0")) {
            assertThat(send("/way/submit", value).join().statusCode()).as(value).isEqualTo(200);
        }
    }

    @Test
    void theHeaderStillAppliesAfterABodyWasRead() throws Exception {
        for (String deadline : List.of("0", "60s")) {
            HttpRequest post = request("/body", deadline)
                    .header("Content-Type", "text/plain")
                    .POST(HttpRequest.BodyPublishers.ofString("x".repeat(200_000)))
                    .build();
            assertThat(CLIENT.send(post, HttpResponse.BodyHandlers.ofString()).statusCode())
                    .isEqualTo(deadline.equals("0") ? 503 : 200);
        }
    }

    @Test
    void aTaskDoesNotInheritTheHeaderEvenOnItsCallersThread() throws Exception {
        assertThat(send("/nested", "0").join().body()).isEqualTo("ran");
        if (stack == WebApplicationType.SERVLET) {
            try (Held held = new Held(service.pool("borrowing"), 1)) {
                assertThat(send("/nested", "0").join().body()).isEqualTo("ran");
            }
        }
    }

    @Test
    void aLongHeaderDoesNotLengthenTheDeadlineAndAnExpiredTaskIs503() throws Exception {
        try (Held held = new Held(service.pool("expiring"), 1)) {
            shapes().forEach(shape -> assert503(send(shape + "/expiring", "3600s")));
        }
    }

    @Test
    void aDiscardedTaskIs503() throws Exception {
        try (Held held = new Held(service.pool("discarding"), 1)) {
            shapes().forEach(shape -> assert503(send(shape + "/discarding", "")));
        }
    }

    @Test
    void anEvictedTaskIs503() throws Exception {
        GovernedExecutor pool = service.pool("evicting");
        for (String shape : shapes()) {
            try (Held held = new Held(pool, 1)) {
                var response = queued(shape, pool);
                pool.execute(() -> {});
                assert503(response);
            }
        }
    }

    @Test
    void aTaskDroppedAtShutdownIs503() throws Exception {
        GovernedExecutor pool = service.pool("stopping");
        for (String shape : shapes()) {
            try (Held held = new Held(pool, 1)) {
                var response = queued(shape, pool);
                pool.suspend();
                assert503(response);
            }
            pool.resume();
        }
    }

    @Test
    void aTimedOutTaskIs503WithNoRetryAfterWhetherOrNotItHeedsItsInterrupt() {
        Work work = service.context().getBean(Work.class);
        for (String shape : shapes()) {
            assert503(send(shape + "/impatient?wait=heeding", ""), false);
            assert503(send(shape + "/impatient?wait=deaf", ""), false);
        }
        work.release.complete(null);
    }

    private List<String> shapes() {
        return stack == WebApplicationType.SERVLET ? List.of("/future", "/mono", "/task") : List.of("/future", "/mono");
    }

    private static CompletableFuture<HttpResponse<String>> queued(String shape, GovernedExecutor pool) {
        var response = send(shape + "/" + pool.name(), "");
        await().pollInterval(Duration.ofMillis(5)).until(() -> pool.snapshot().queued() == 1);
        return response;
    }

    private static void assert503(CompletableFuture<HttpResponse<String>> pending) {
        assert503(pending, true);
    }

    private static void assert503(CompletableFuture<HttpResponse<String>> pending, boolean invitesRetry) {
        HttpResponse<String> response = pending.join();
        assertThat(response.statusCode()).as("%s", response.uri()).isEqualTo(503);
        assertThat(List.of(
                        response.headers().firstValue("Retry-After").isPresent(),
                        response.body().contains("Retry")))
                .as("%s", response.uri())
                .containsOnly(invitesRetry);
    }

    private static HttpRequest.Builder request(String path, String deadline) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + service.port() + path))
                .header("X-Deadline", deadline)
                .timeout(Duration.ofSeconds(20));
    }

    private static CompletableFuture<HttpResponse<String>> send(String path, String deadline) {
        return CLIENT.sendAsync(request(path, deadline).build(), HttpResponse.BodyHandlers.ofString());
    }

    @EnableAsync(proxyTargetClass = true)
    static class Mail {
        @Async("timed")
        void send() {}
    }

    @RestController
    static class Work {
        final CompletableFuture<Void> release = new CompletableFuture<>();

        @Autowired
        private BeanFactory beans;

        private GovernedTaskExecutor pool(String name) {
            return beans.getBean(name, GovernedTaskExecutor.class);
        }

        private String work(String wait) {
            if ("deaf".equals(wait)) {
                release.join();
            } else if (wait != null) {
                try {
                    release.get();
                } catch (InterruptedException | ExecutionException e) {
                    throw new IllegalStateException(e);
                }
            }
            return "ran";
        }

        @GetMapping("/way/{way}")
        ResponseEntity<String> way(@PathVariable("way") String way) throws Exception {
            GovernedTaskExecutor pool = pool("timed");
            switch (way) {
                case "execute" -> pool.execute(() -> {});
                case "submit" -> pool.submit(() -> "ran");
                case "result" -> pool.submit(() -> {}, "ran");
                case "all" -> pool.invokeAll(List.of(() -> "ran"));
                case "any" -> pool.invokeAny(List.of(() -> "ran"));
                case "view" -> pool.withDeadline(Duration.ofHours(1)).execute(() -> {});
                case "async" -> beans.getBean(Mail.class).send();
                default -> {
                    return ResponseEntity.status(pool.tryExecute(() -> {}) ? 200 : 503)
                            .build();
                }
            }
            return ResponseEntity.ok("ran");
        }

        @PostMapping("/body")
        CompletableFuture<Integer> body(@RequestBody String body) {
            return pool("timed").submit(body::length);
        }

        @GetMapping("/nested")
        CompletableFuture<String> nested() {
            return pool("borrowing")
                    .submit(() -> pool("timed").submit(() -> "ran").join());
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return () -> "ran";
        }

        @GetMapping("/future/{pool}")
        CompletableFuture<String> future(
                @PathVariable("pool") String pool, @RequestParam(name = "wait", required = false) String wait) {
            return pool(pool).submit(() -> work(wait));
        }

        @GetMapping("/mono/{pool}")
        Mono<String> mono(
                @PathVariable("pool") String pool, @RequestParam(name = "wait", required = false) String wait) {
            return Mono.fromFuture(() -> future(pool, wait));
        }

        @GetMapping("/task/{pool}")
        WebAsyncTask<String> task(
                @PathVariable("pool") String pool, @RequestParam(name = "wait", required = false) String wait) {
            return new WebAsyncTask<>(null, pool(pool), () -> work(wait));
        }
    }
}
