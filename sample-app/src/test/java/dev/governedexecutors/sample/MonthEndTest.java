package dev.governedexecutors.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.sample.Outcomes.Reply;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class MonthEndTest {

    @Test
    void bothExecutorsGetTheSameRequestsAndNoneFails() throws InterruptedException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();

        MonthEnd.Comparison comparison = new MonthEnd(
                        4, Duration.ofMillis(200), Duration.ofMillis(300), new PrintStream(printed, true, UTF_8))
                .run();

        assertThat(comparison.governed()).hasSize(2).zipSatisfy(comparison.bootDefault(), (governed, bootDefault) -> {
            assertThat(governed.sent()).isPositive().isEqualTo(bootDefault.sent());
            assertThat(governed.failed() + bootDefault.failed() + bootDefault.refused())
                    .isZero();
        });
        assertThat(printed.toString(UTF_8))
                .containsPattern("130% load +Governed +\\d+")
                .containsPattern("10x slower +Boot default +\\d+");
    }

    @Test
    void everyReplyIsCountedOnceAndAnUnansweredRequestMakesP99ALowerBound() {
        Outcomes outcomes = Outcomes.of(
                List.of(reply(200, 3), reply(200, 4), reply(Reply.PENDING, 5), reply(503, 9), reply(500, 9)),
                Duration.ofSeconds(3));

        assertThat(outcomes).isEqualTo(new Outcomes(5, 1, 1, 1, 1, 1, Duration.ofSeconds(5)));
        assertThat(outcomes.p99Text()).isEqualTo(">= 5.0 s");
    }

    private static Reply reply(int status, int seconds) {
        return new Reply(status, Duration.ofSeconds(seconds));
    }
}
