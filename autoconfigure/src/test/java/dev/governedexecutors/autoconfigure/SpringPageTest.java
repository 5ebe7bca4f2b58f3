package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.observed.Page;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Runs the example in docs/spring.md. */
@ExtendWith(OutputCaptureExtension.class)
class SpringPageTest {

    private static final Path SOURCE = Path.of("src/test/java/dev/governedexecutors/autoconfigure/SpringPageTest.java");

    @Service
    static class Ledger {
        private final GovernedExecutor monthEnd;

        Ledger(GovernedExecutor monthEnd) {
            this.monthEnd = monthEnd;
        }

        CompletableFuture<String> close(String month) {
            return monthEnd.submit(() -> "closed " + month);
        }

        @Async("audit")
        void record(String event) {
            System.out.println(event + " on " + Thread.currentThread().getName());
        }
    }

    @Test
    void theExampleRunsAndLogsWhatThePageShows(CapturedOutput output) throws IOException {
        Page page = Page.of("spring.md");
        assertThat(Files.readString(SOURCE).replace("static class Ledger", "class Ledger"))
                .containsIgnoringWhitespaces(page.block("java"));
        var yaml = new YamlPropertySourceLoader()
                .load("page", new ByteArrayResource(page.block("yaml").getBytes(StandardCharsets.UTF_8)));
        application()
                .withInitializer(
                        context -> yaml.forEach(context.getEnvironment().getPropertySources()::addFirst))
                .withUserConfiguration(Wiring.PlainAsync.class, Ledger.class)
                .run(context -> {
                    assertThat(context.getBean(Ledger.class).close("May").join())
                            .isEqualTo("closed May");
                    context.getBean(Ledger.class).record("closed");
                    assertThat(tasks(pool(context, "month-end")).succeeded()).isOne();
                    assertThat(tasks(pool(context, "audit")).succeeded()).isOne();
                    assertThat(Wiring.PlainAsync.threadIn(context)).isEqualTo("general-1");
                    assertThat(output)
                            .contains("closed on audit-1")
                            .contains(page.block("text").lines().toList());
                });
    }
}
