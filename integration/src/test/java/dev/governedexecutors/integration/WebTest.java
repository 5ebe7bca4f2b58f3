package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.config.BlockingExecutionConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Whatever Spring hands to a pool for a request ends in a response. MVC's own timeout is off. */
class WebTest {
    private static App start(WebApplicationType stack, Class<?> more, String... properties) {
        return App.start(
                App.with(Routes.class, more).web(stack).properties(properties),
                "server.shutdown=immediate",
                "spring.mvc.async.request-timeout=-1",
                "executors.default-pool=general",
                "executors.defaults.max-size=1",
                "executors.defaults.queue-capacity=1",
                "executors.pools.general=",
                "executors.pools.side.rejection-policy=discard",
                "executors.pools.impatient.run-timeout=20ms");
    }

    @RestController
    static class Routes {
        final Sinks.Many<String> news = Sinks.many().multicast().directBestEffort();
        final CompletableFuture<DeferredResult<String>> polled = new CompletableFuture<>();

        @Autowired
        GovernedExecutor general;

        @Autowired
        GovernedExecutor side;

        @Autowired
        GovernedExecutor impatient;

        @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<Integer> events() {
            return Flux.just(1, 2);
        }

        @GetMapping("/list")
        Flux<Integer> list() {
            return Flux.just(1, 2);
        }

        @GetMapping("/news")
        Flux<String> news() {
            return news.asFlux().take(1);
        }

        @GetMapping("/poll")
        DeferredResult<String> poll() {
            DeferredResult<String> result = new DeferredResult<>();
            side.execute(() -> System.out.println("Somebody waits on " + result));
            polled.complete(result);
            return result;
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return () -> "ran";
        }

        @GetMapping("/thrown")
        Mono<String> thrown() {
            return Mono.fromFuture(general.submit(() -> "ran"));
        }

        @GetMapping("/scheduler")
        Mono<String> scheduler() {
            return Mono.fromCallable(() -> "ran").subscribeOn(Schedulers.fromExecutorService(side));
        }

        @GetMapping("/slow")
        CompletableFuture<?> slow() {
            return impatient.submit(new Gate());
        }

        @GetMapping("/blocking")
        String blocking() {
            return "ran";
        }

        @GetMapping("/broken")
        Mono<String> broken() {
            throw new IllegalStateException("broken");
        }

        @ExceptionHandler(Exception.class)
        ResponseEntity<String> anything(Exception failure, HandlerMethod method) {
            return ResponseEntity.status(418)
                    .body(failure.getMessage() + " in " + method.getMethod().getName());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ABORT", "DISCARD", "DISCARD_OLDEST"})
    void onMvcAStreamIsRefusedAsItBeginsOrElseGetsEveryElement(RejectionPolicy policy) {
        try (App app =
                start(WebApplicationType.SERVLET, Object.class, "executors.pools.general.rejection-policy=" + policy)) {
            Routes routes = app.bean(Routes.class);
            var begun = App.send(app.request("/news"));
            until(() -> routes.news.currentSubscriberCount() == 1);
            Gate gate = app.fill("general");

            assertThat(app.get("/events").statusCode()).isEqualTo(503);
            assertThat(app.get("/list").body()).isEqualTo("[1,2]");
            routes.news.tryEmitNext("late").orThrow();
            gate.open();

            assertThat(begun.join().body()).isEqualTo("late");
            until(() -> app.pool("general").snapshot().active() == 0);
            assertThat(app.get("/events").body()).isEqualToIgnoringWhitespace("data:1 data:2");
        }
    }

    @Test
    void onMvcALostCallableIsA503AndALostSideTaskFailsNoRequest() {
        try (App app =
                start(WebApplicationType.SERVLET, Object.class, "executors.pools.general.rejection-policy=discard")) {
            List<Gate> gates = List.of(app.fill("general"), app.fill("side"));
            var poll = App.send(app.request("/poll"));

            assertThat(app.get("/callable").statusCode()).isEqualTo(503);
            app.bean(Routes.class).polled.join().setResult("news");
            assertThat(poll.join().body()).isEqualTo("news");
            gates.forEach(Gate::open);
        }
    }

    record Blocking(@Qualifier("side") AsyncTaskExecutor pool) implements WebFluxConfigurer {
        @Override
        public void configureBlockingExecution(BlockingExecutionConfigurer configurer) {
            configurer.setExecutor(pool);
        }
    }

    @Test
    void onWebFluxABlockingControllerOnAPoolThatDiscardsIsA503() {
        try (App app = start(WebApplicationType.REACTIVE, Blocking.class)) {
            Gate gate = app.fill("side");

            assertThat(app.get("/blocking").statusCode()).isEqualTo(503);
            gate.open();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void aControllersCatchAllGetsNoRefusalAndOnlyATaskThatNeverStartedInvitesARetry(WebApplicationType stack) {
        try (App app = start(stack, Object.class)) {
            List<Gate> gates = List.of(app.fill("general"), app.fill("side"));

            assertThat(Stream.of("/thrown", "/scheduler", "/slow")
                            .map(app::get)
                            .map(response -> response.statusCode() + " "
                                    + response.headers()
                                            .firstValue("Retry-After")
                                            .isPresent()))
                    .containsExactly("503 true", "503 true", "503 false");
            assertThat(app.get("/broken").body()).isEqualTo("broken in broken");
            gates.forEach(Gate::open);
        }
    }

    @RestControllerAdvice
    static class Busy {
        @ExceptionHandler
        ResponseEntity<String> busy(TaskRejectedException refused) {
            return ResponseEntity.status(429).body(((Refusal) refused).pool());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void anAdviceThatNamesTheRefusalGetsItPastThatCatchAll(WebApplicationType stack) {
        try (App app = start(stack, Busy.class)) {
            Gate gate = app.fill("general");

            assertThat(app.get("/thrown").body()).isEqualTo("general");
            gate.open();
        }
    }

    static class OwnConverter {
        /** Each version of Spring has one of these, and Boot puts such a bean ahead of all other converters. */
        @Bean
        HttpMessageConverter<?> json() {
            return Stream.of("JacksonJsonHttpMessageConverter", "MappingJackson2HttpMessageConverter")
                    .map(name -> "org.springframework.http.converter.json." + name)
                    .filter(name -> ClassUtils.isPresent(name, null))
                    .map(name -> BeanUtils.instantiateClass(
                            ClassUtils.resolveClassName(name, null), HttpMessageConverter.class))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void theEndpointIsJsonBesideTheApplicationsConverterAndConfigpropsShowsTheSettingsInForce() {
        try (App app = start(
                WebApplicationType.SERVLET,
                OwnConverter.class,
                "features=actuator",
                "management.endpoints.web.exposure.include=executors,configprops",
                "management.endpoint.configprops.show-values=always")) {
            app.pool("side").reconfigure(settings -> settings.maxSize(9));

            assertThat(app.get("/actuator/executors").body()).startsWith("{\"pools\":{\"general\":");
            assertThat(app.get("/actuator/configprops/executors").body())
                    .contains("\"defaultPool\":\"general\"", "\"maxSize\":9", "\"runTimeout\":\"20ms\"");
        }
    }
}
