package dev.governedexecutors.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DockerConditionTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream console = new PrintStream(printed, true, UTF_8);

    @Test
    void withoutDockerATestIsSkippedAloud() {
        assertThat(DockerCondition.withoutDocker("SomeTest", false, console).isDisabled())
                .isTrue();
        assertThat(printed.toString(UTF_8)).startsWith("SKIPPED: SomeTest needs a Docker engine");
    }

    @Test
    void withoutDockerATestFailsIfNothingMayBeSkipped() {
        assertThatIllegalStateException()
                .isThrownBy(() -> DockerCondition.withoutDocker("SomeTest", true, console))
                .withMessageContaining("SomeTest needs a Docker engine");
    }
}
