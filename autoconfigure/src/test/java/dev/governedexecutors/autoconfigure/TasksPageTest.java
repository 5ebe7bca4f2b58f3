package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.observed.Page;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.ClassPathResource;

/** Runs the first example in docs/tasks.md. */
@ExtendWith(OutputCaptureExtension.class)
class TasksPageTest {

    @Test
    void theExampleRunsAndLogsWhatThePageShows(CapturedOutput output) throws IOException {
        Page page = Page.of("tasks.md");

        var yaml = new YamlPropertySourceLoader().load("page", new ClassPathResource("ledger.yml"));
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
