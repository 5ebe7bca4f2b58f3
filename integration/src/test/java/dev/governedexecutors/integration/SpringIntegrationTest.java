package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.annotation.ServiceActivator;
import org.springframework.integration.channel.ExecutorChannel;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.dsl.Pollers;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.scheduling.TaskScheduler;

/** The manual's recipe for Spring Integration. */
class SpringIntegrationTest {
    static class Flows {
        final CompletableFuture<String> polledOn = new CompletableFuture<>();

        @Autowired
        TaskScheduler unqualified;

        @Bean
        IntegrationFlow polled() {
            return IntegrationFlow.fromSupplier(
                            () -> Thread.currentThread().getName(),
                            source -> source.poller(Pollers.fixedDelay(Duration.ofHours(1))))
                    .handle(message -> polledOn.complete((String) message.getPayload()))
                    .get();
        }

        @Bean
        MessageChannel incoming(GovernedExecutor messages) {
            return new ExecutorChannel(messages);
        }

        @ServiceActivator(inputChannel = "incoming")
        public void handle(int number) {
            if (number % 100 == 0) {
                throw new IllegalArgumentException("This message fails.");
            }
        }
    }

    static class Failures {
        @ServiceActivator(inputChannel = "errorChannel")
        public void count(Throwable failure) {
            GovernedExecutor.markCurrentTaskFailed(failure);
        }
    }

    private static App start(Class<?>... beans) {
        return App.start(
                App.with(beans), "features=integration", "spring.config.additional-location=classpath:pollers.yml");
    }

    private static void send(App app, int messages) {
        for (int i = 0; i < messages; i++) {
            app.context().getBean("incoming", MessageChannel.class).send(new GenericMessage<>(i));
        }
    }

    @Test
    void pollersRunOnTheDefaultScheduler() throws Exception {
        try (App app = start(Flows.class)) {
            assertThat(result(app.bean(Flows.class).polledOn)).startsWith("pollers-");
            assertThat(app.bean(Flows.class).unqualified).isSameAs(app.pool("pollers"));
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void withNoDefaultSchedulerTheyStayOnBootsAndStartUpSaysSo(CapturedOutput output) throws Exception {
        try (App app = App.start(
                App.with(Flows.class),
                "features=integration",
                "executors.pools.messages=",
                "executors.pools.pollers.kind=scheduled")) {
            assertThat(result(app.bean(Flows.class).polledOn)).startsWith("scheduling-");
            assertThat(output)
                    .containsPattern("Integration's poller .* uses it. Name a pool in executors.default-scheduler");
        }
    }

    @Test
    void aChannelSlowsItsSenderAndTheErrorChannelCountsItsFailures() throws Exception {
        try (App app = start(Flows.class, Failures.class)) {
            send(app, 500);

            assertThat(app.tasks("messages").succeeded()).isEqualTo(495);
            assertThat(app.tasks("messages").failed()).isEqualTo(5);
        }
    }

    @Test
    void thePoolCannotSeeAFailedMessageByItself() throws Exception {
        try (App app = start(Flows.class)) {
            send(app, 1);

            assertThat(app.tasks("messages").succeeded()).isOne();
        }
    }
}
