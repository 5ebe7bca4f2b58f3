package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.autoconfigure.Governed;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.ServerBuilderCustomizer;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** The manual's recipe for Spring gRPC. The service uses the stubs of gRPC's health protocol, which need no compiler. */
@ExtendWith(OutputCaptureExtension.class)
class GrpcTest {
    static class Quotes {
        @Governed("work")
        public HealthCheckResponse quote() {
            return HealthCheckResponse.getDefaultInstance();
        }
    }

    static class Service extends HealthGrpc.HealthImplBase {
        private final Quotes quotes;
        private final GovernedExecutor work;

        Service(Quotes quotes, GovernedExecutor work) {
            this.quotes = quotes;
            this.work = work;
        }

        @Override
        public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> reply) {
            switch (request.getService()) {
                case "call" -> {
                    reply.onNext(quotes.quote());
                    reply.onCompleted();
                }
                case "future" ->
                    work.callAsync(() -> null)
                            .thenRun(() -> {})
                            .whenComplete((none, failure) -> reply.onError(failure));
                case "hang" -> work.submit(new Gate()).whenComplete((none, failure) -> reply.onError(failure));
                default -> throw new IllegalStateException("This is no refusal.");
            }
        }
    }

    static class CatchAll {
        @Bean
        GrpcExceptionHandler anything() {
            return failure -> Status.INTERNAL.asException();
        }
    }

    static class OwnStatus {
        @Bean
        @Order(-1)
        GrpcExceptionHandler busy() {
            return failure -> Refusal.in(failure).isPresent() ? Status.RESOURCE_EXHAUSTED.asException() : null;
        }
    }

    static class Provider {
        @Bean
        GrpcServerExecutorProvider provider(GovernedExecutor work) {
            return () -> work;
        }
    }

    static class Customizer {
        @Bean
        ServerBuilderCustomizer<NettyServerBuilder> customizer(GovernedExecutor work) {
            return server -> server.executor(work);
        }
    }

    private static App start(Class<?> more) {
        return App.start(
                App.with(Service.class, Quotes.class, more),
                "features=grpc",
                "spring.grpc.server.address=127.0.0.1",
                "spring.grpc.server.port=0",
                "spring.grpc.server.health.enabled=false",
                "executors.pools.work.max-size=1",
                "executors.pools.work.queue-capacity=0");
    }

    /** Null for a success. */
    private static Throwable failureOf(App app, String request) {
        ManagedChannel channel = ManagedChannelBuilder.forAddress(
                        "127.0.0.1", app.bean(GrpcServerLifecycle.class).getPort())
                .usePlaintext()
                .build();
        try {
            return catchThrowable(() -> assertThat(HealthGrpc.newBlockingStub(channel)
                            .withDeadlineAfter(PATIENCE)
                            .check(HealthCheckRequest.newBuilder()
                                    .setService(request)
                                    .build()))
                    .isNotNull());
        } finally {
            channel.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"call", "future"})
    void aRefusalIsUnavailableDespiteACatchAllHandler(String request, CapturedOutput output) throws Exception {
        try (App app = start(CatchAll.class)) {
            Gate full = app.fill("work");
            Throwable refused = failureOf(app, request);
            full.open();

            assertThat(refused).hasMessage("UNAVAILABLE: The service cannot take this request now.");
            assertThat(Status.trailersFromThrowable(refused)
                            .get(Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER)))
                    .endsWith("000");
            assertThat(app.tasks("work").rejected()).isOne();
            assertThat(failureOf(app, "call")).isNull();
            assertThat(failureOf(app, "other")).hasMessage("INTERNAL");
            assertThat(output).doesNotContain("gRPC server's executor");
        }
    }

    @Test
    void aTaskThatTimedOutDoesNotInviteARetry() {
        try (App app = start(CatchAll.class)) {
            app.pool("work").reconfigure(settings -> settings.runTimeout(Duration.ofMillis(1)));

            assertThat(failureOf(app, "hang")).hasMessageStartingWith("DEADLINE_EXCEEDED: The service did not finish");
        }
    }

    @Test
    void aHandlerOfALowerOrderTakesOver() {
        try (App app = start(OwnStatus.class)) {
            Gate full = app.fill("work");
            Throwable refused = failureOf(app, "call");
            full.open();

            assertThat(refused).hasMessage("RESOURCE_EXHAUSTED");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Provider.class, Customizer.class})
    void startUpNamesAPoolThatIsTheServersExecutor(Class<?> configuration, CapturedOutput output) {
        start(configuration).close();

        assertThat(output).containsPattern("Pool 'work' .* the gRPC server's executor.*put @Governed on the methods");
    }
}
