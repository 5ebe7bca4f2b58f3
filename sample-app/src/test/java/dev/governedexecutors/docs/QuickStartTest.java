package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Async;

class QuickStartTest {

    @Test
    void theMethodRunsOnTheDeclaredPool() {
        Renderer renderer = account -> account + " on " + Thread.currentThread().getName();

        ExampleApplication.with("start.yml", Reports.class)
                .withBean(Renderer.class, () -> renderer)
                .run(context -> {
                    assertThat(context.getBean(Reports.class).report(42).join()).isEqualTo("42 on reports-1");
                    assertThat(context.getBean("reports", GovernedExecutor.class)
                                    .settings()
                                    .queueCapacity())
                            .isEqualTo(200);
                });
    }

    interface Renderer {
        String render(long account);
    }

    static class Reports {
        private final Renderer renderer;

        Reports(Renderer renderer) {
            this.renderer = renderer;
        }

        @Async("reports")
        public CompletableFuture<String> report(long account) {
            return CompletableFuture.completedFuture(renderer.render(account));
        }
    }
}
