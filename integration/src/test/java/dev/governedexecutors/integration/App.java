package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** A Boot application, started as its main method would, and a client for it. */
record App(ConfigurableApplicationContext context) implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @EnableAutoConfiguration
    @EnableAsync(proxyTargetClass = true)
    @EnableScheduling
    static class Base {}

    static SpringApplicationBuilder with(Class<?>... beans) {
        return new SpringApplicationBuilder(Base.class).sources(beans).web(WebApplicationType.NONE);
    }

    static App start(SpringApplicationBuilder application, String... properties) {
        return new App(application.properties(properties).run());
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    GovernedExecutor pool(String name) {
        return context.getBean(name, GovernedExecutor.class);
    }

    /** The counts, once the pool is idle. */
    PoolSnapshot.Tasks tasks(String pool) throws InterruptedException {
        assertThat(pool(pool).awaitIdle(PATIENCE)).isTrue();
        return pool(pool).snapshot().tasks();
    }

    /** Takes all of a pool's slots and places, until the gate is opened. */
    Gate fill(String name) {
        Gate gate = new Gate();
        PoolSettings settings = pool(name).settings();
        for (int i = 0; i < settings.maxSize() + settings.queueCapacity(); i++) {
            pool(name).execute(gate);
        }
        gate.awaitArrivals(settings.maxSize());
        return gate;
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path))
                .timeout(PATIENCE);
    }

    static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    HttpResponse<String> get(String path) {
        return send(request(path)).join();
    }

    static <T> T result(Future<T> future) throws Exception {
        return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    static void until(Callable<Boolean> condition) {
        await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(PATIENCE)
                .until(condition);
    }

    @Override
    public void close() {
        context.close();
    }
}
