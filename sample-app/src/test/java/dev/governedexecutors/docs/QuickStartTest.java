package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Async;

class QuickStartTest {

    @Test
    void theMethodRunsOnTheDeclaredPool() {
        CompletableFuture<String> sent = new CompletableFuture<>();
        MailServer server = address ->
                sent.complete(address + " on " + Thread.currentThread().getName());

        ExampleApplication.with("start.yml", Welcome.class)
                .withBean(MailServer.class, () -> server)
                .run(context -> {
                    context.getBean(Welcome.class).welcome("new@example.com");

                    assertThat(sent.join()).isEqualTo("new@example.com on mail-1");
                    assertThat(context.getBean("mail", GovernedExecutor.class)
                                    .settings()
                                    .queueCapacity())
                            .isEqualTo(200);
                });
    }

    interface MailServer {
        void send(String address);
    }

    static class Welcome {
        private final MailServer mailServer;

        Welcome(MailServer mailServer) {
            this.mailServer = mailServer;
        }

        @Async("mail")
        public void welcome(String address) {
            mailServer.send(address);
        }
    }
}
