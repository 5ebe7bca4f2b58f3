package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot.Tasks;
import dev.governedexecutors.TaskTimeoutException;
import dev.governedexecutors.autoconfigure.Governed;
import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.TaskRejectedByPoolException;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code @Governed} on each kind of method and bean, and its place among Spring's own advice. */
class GovernedTest {
    private static App start(Class<?>... beans) {
        return start(App.with(beans));
    }

    private static App start(SpringApplicationBuilder application) {
        return App.start(
                application,
                "executors.pools.pricing.max-size=1",
                "executors.pools.pricing.queue-capacity=0",
                "executors.pools.jobs.max-size=1");
    }

    private static int active(App app) {
        return app.pool("pricing").snapshot().active();
    }

    static class Prices {
        @Governed("pricing")
        public String quote(Callable<String> client) throws Exception {
            return client.call();
        }

        @Governed("${prices.pool:pricing}")
        public CompletionStage<String> later(CompletableFuture<String> answer) {
            return answer;
        }

        @Governed("pricing")
        public Mono<String> mono(Mono<String> answer) {
            return answer;
        }

        @Governed("pricing")
        public Flux<String> flux(Flux<String> answers) {
            return answers;
        }

        @Governed("pricing")
        @Routed(key = "#account")
        public CompletableFuture<String> book(int account, CompletableFuture<String> answer) {
            return answer;
        }

        @Async("jobs")
        @Governed("pricing")
        public CompletableFuture<String> inBackground(Callable<String> client) throws Exception {
            return CompletableFuture.completedFuture(client.call());
        }
    }

    @Test
    void aPlainMethodRunsOnItsCallerInASlotAndThrowsItsOwnException() throws Exception {
        try (App app = start(Prices.class)) {
            Prices prices = app.bean(Prices.class);
            IOException broken = new IOException();

            assertThat(prices.quote(() -> Thread.currentThread().getName() + active(app)))
                    .isEqualTo(Thread.currentThread().getName() + 1);
            assertThatThrownBy(() -> prices.quote(() -> {
                        throw broken;
                    }))
                    .isSameAs(broken);
            assertThat(result(prices.inBackground(() -> Thread.currentThread().getName() + " " + active(app))))
                    .isEqualTo("jobs-1 1");
            assertThat(app.tasks("pricing").failed()).isOne();
            Gate gate = app.fill("pricing");
            assertThatThrownBy(() -> prices.quote(() -> "")).isInstanceOf(TaskRejectedByPoolException.class);
            gate.open();
        }
    }

    @Test
    void aStageHoldsItsSlotUntilItCompletesAndRoutedGivesItAKey() throws Exception {
        try (App app = start(Prices.class)) {
            Prices prices = app.bean(Prices.class);
            CompletableFuture<String> answer = new CompletableFuture<>();
            CompletionStage<String> held = prices.later(answer);
            assertThat(prices.later(answer)).isCompletedExceptionally();
            app.pool("pricing").reconfigure(settings -> settings.maxSize(5));

            assertThat(List.of(prices.book(1, answer), prices.book(1, answer), prices.book(2, answer)))
                    .extracting(CompletableFuture::isCompletedExceptionally)
                    .containsExactly(false, true, false);

            answer.complete("7");
            assertThat(held).isCompletedWithValue("7");
            assertThat(active(app)).isZero();
        }
    }

    @Test
    void eachSubscriptionTakesASlotAndFreesItWhenItEndsOrIsCancelled() throws Exception {
        try (App app = start(Prices.class)) {
            Prices prices = app.bean(Prices.class);
            Mono<String> once = prices.mono(Mono.just("7"));
            assertThat(app.tasks("pricing").submitted()).isZero();
            assertThat(once.flatMap(first -> once).repeat(2).collectList().block())
                    .containsExactly("7", "7", "7");
            assertThat(prices.mono(Mono.deferContextual(context -> Mono.just(context.get("user"))))
                            .contextWrite(context -> context.put("user", "bob"))
                            .block())
                    .isEqualTo("bob");
            assertThatThrownBy(prices.flux(Flux.error(new IllegalStateException("broken")))::blockLast)
                    .hasMessage("broken");

            Disposable endless = prices.flux(Flux.never()).subscribe();
            assertThatThrownBy(once::block).isInstanceOf(TaskRejectedByPoolException.class);
            app.pool("pricing").reconfigure(settings -> settings.queueCapacity(1));
            once.subscribe().dispose();
            assertThat(app.pool("pricing").snapshot().queued()).isZero();
            endless.dispose();

            assertThat(app.tasks("pricing"))
                    .extracting(Tasks::succeeded, Tasks::failed, Tasks::cancelled)
                    .containsExactly(7L, 1L, 2L);
            app.pool("pricing").reconfigure(settings -> settings.runTimeout(Duration.ofMillis(1)));
            assertThatThrownBy(prices.mono(Mono.never())::block).hasCauseInstanceOf(TaskTimeoutException.class);
            assertThat(app.tasks("pricing").timedOut()).isOne();
        }
    }

    @Test
    void theStepAfterAMonoThatWaitedFindsItsSlotFreeAndOneOnItsOwnPoolsThreadsDoesNotHang() throws Exception {
        try (App app = start(Prices.class)) {
            Prices prices = app.bean(Prices.class);
            app.pool("pricing")
                    .reconfigure(settings -> settings.queueCapacity(1).maxWait(App.PATIENCE));
            Mono<String> once = prices.mono(Mono.just("7"));
            Disposable first = prices.flux(Flux.never()).subscribe();
            CompletableFuture<String> twice = once.flatMap(price -> once).toFuture();

            first.dispose();

            assertThat(result(twice)).isEqualTo("7");
            app.tasks("pricing");
            assertThatThrownBy(
                            () -> prices.mono(Mono.just("7").subscribeOn(Schedulers.fromExecutor(app.pool("pricing"))))
                                    .block(App.PATIENCE))
                    .hasStackTraceContaining("its caller holds a slot of this pool");
        }
    }

    static class BrokenDecorator implements TaskDecorator {
        @Override
        public Runnable decorate(Runnable task) {
            throw new IllegalStateException("no tenant");
        }
    }

    @Test
    void aDecoratorThatThrowsFailsTheSubscriptionThatHadToWait() {
        try (App app = start(Prices.class, BrokenDecorator.class)) {
            Prices prices = app.bean(Prices.class);
            Disposable first = prices.flux(Flux.never()).subscribe();

            assertThatThrownBy(() -> prices.mono(Mono.just("7")).block(App.PATIENCE))
                    .hasMessage("no tenant");

            first.dispose();
        }
    }

    @Test
    void noSlotLeaksWhenCancelsRaceWithGrants() throws Exception {
        try (App app = start(Prices.class)) {
            app.pool("pricing").reconfigure(settings -> settings.maxSize(2).queueCapacity(100));
            Mono<String> call = app.bean(Prices.class).mono(Mono.just("7").publishOn(Schedulers.parallel()));

            Flux.range(0, 20_000)
                    .flatMap(
                            i -> call.takeUntilOther(Mono.just(i).publishOn(Schedulers.parallel()))
                                    .onErrorComplete(),
                            32)
                    .blockLast(App.PATIENCE);

            assertThat(app.tasks("pricing").cancelled()).isPositive();
        }
    }

    @Test
    void aSuspendFunctionHoldsItsSlotWhileItIsSuspended() throws Exception {
        try (App app = start(SuspendingPrices.class)) {
            SuspendingPrices prices = app.bean(SuspendingPrices.class);
            CompletableFuture<String> answer = new CompletableFuture<>();

            CompletableFuture<String> first = SuspendingPricesKt.launchPrice(prices, answer);

            assertThatThrownBy(() -> result(SuspendingPricesKt.launchPrice(prices, answer)))
                    .hasCauseInstanceOf(TaskRejectedByPoolException.class);
            answer.complete("7");
            assertThat(result(first)).isEqualTo("7");
            SuspendingPricesKt.launchPrice(prices, new CompletableFuture<>()).cancel(false);
            assertThat(app.tasks("pricing").cancelled()).isOne();
        }
    }

    @EnableCaching(proxyTargetClass = true)
    static class Caching {
        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }
    }

    @Governed("pricing")
    static class Catalogue {
        @Transactional
        @Cacheable("prices")
        public boolean price(String sku) {
            return TransactionSynchronizationManager.isActualTransactionActive();
        }
    }

    @Test
    void theSlotIsTakenBeforeTheTransactionAndACacheHitNeedsNone() {
        try (App app = start(App.with(Caching.class, Catalogue.class).properties("features=jdbc"))) {
            Catalogue catalogue = app.bean(Catalogue.class);
            assertThat(catalogue.price("known")).isTrue();
            Gate gate = app.fill("pricing");

            assertThat(catalogue.price("known")).isTrue();
            assertThatThrownBy(() -> catalogue.price("new")).hasMessageContaining("it is full");
            assertThatThrownBy(() -> new TransactionTemplate(app.bean(PlatformTransactionManager.class))
                            .executeWithoutResult(outer -> catalogue.price("new")))
                    .hasMessageContaining("cannot wait inside a transaction");
            gate.open();
        }
    }

    @Entity(name = "Sku")
    public static class Sku {
        @Id
        Long id;
    }

    @Governed("pricing")
    interface Skus extends JpaRepository<Sku, Long> {}

    @AutoConfigurationPackage
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Repositories {}

    @Test
    void aRepositorysInheritedMethodsAreCallsWhoseExceptionsAreNotTranslated() throws Exception {
        try (App app = start(App.with(Repositories.class).properties("features=jdbc,jpa"))) {
            assertThat(app.bean(Skus.class).findAll()).isEmpty();
            assertThat(app.tasks("pricing").succeeded()).isOne();
            app.pool("pricing").reconfigure(settings -> settings.queueCapacity(1));
            Gate gate = new Gate();
            app.pool("pricing").execute(gate);
            Thread.currentThread().interrupt();

            Throwable thrown = catchThrowable(app.bean(Skus.class)::findAll);

            assertThat(Thread.interrupted()).isTrue();
            assertThat(thrown).isInstanceOf(CancellationException.class);
            gate.open();
        }
    }

    interface PriceClient {
        @Governed("pricing")
        @GetExchange("/slots")
        String slots();
    }

    @RestController
    static class Client {
        @Autowired
        GovernedExecutor pricing;

        @GetMapping("/slots")
        String slots() {
            return "active " + pricing.snapshot().active();
        }

        @Bean
        @Lazy
        static PriceClient client(Environment environment) {
            RestClient http = RestClient.builder()
                    .requestFactory(new JdkClientHttpRequestFactory())
                    .baseUrl("http://127.0.0.1:" + environment.getProperty("local.server.port"))
                    .build();
            return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(http))
                    .build()
                    .createClient(PriceClient.class);
        }
    }

    @Test
    void anHttpServiceInterfaceHoldsASlotForItsRequest() {
        try (App app = start(App.with(Client.class).web(WebApplicationType.SERVLET))) {
            assertThat(app.bean(PriceClient.class).slots()).isEqualTo("active 1");
        }
    }

    static class Misspelt {
        @Governed("prcing")
        public void quote() {}
    }

    static class Private {
        @Governed("pricing")
        @SuppressWarnings("unused")
        private void quote() {}
    }

    static class Final {
        @Governed("pricing")
        public final void quote() {}
    }

    record Sealed() {
        @Governed("pricing")
        void quote() {}
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(Misspelt.class, "Did you mean pricing?"),
                Arguments.of(Private.class, "private or static"),
                Arguments.of(Final.class, "final method or class"),
                Arguments.of(Sealed.class, "final method or class"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void anAnnotationThatCannotWorkStopsStartUpAndNamesTheMethod(Class<?> bean, String problem) {
        assertThatThrownBy(() -> start(bean))
                .hasStackTraceContaining(bean.getName() + ".quote")
                .hasStackTraceContaining(problem);
    }

    @Test
    void theDrainWaitsForACallAndTheMetersCountIt() throws Exception {
        App app = start(App.with(Prices.class).properties("features=actuator"));
        MeterRegistry meters = app.bean(MeterRegistry.class);
        CompletableFuture<String> answer = new CompletableFuture<>();
        CompletionStage<String> held = app.bean(Prices.class).later(answer);
        assertThat(meters.get("executor.active").tag("name", "pricing").gauge().value())
                .isOne();
        Thread closing = new Thread(app::close);

        closing.start();
        until(() -> Stream.of(closing.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("pause")));

        answer.complete("7");
        closing.join();
        assertThat(held).isCompletedWithValue("7");
    }
}
