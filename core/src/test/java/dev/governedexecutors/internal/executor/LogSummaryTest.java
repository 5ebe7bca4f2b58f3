package dev.governedexecutors.internal.executor;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a limit on the log's rate holds back is still reported, although nothing further happens. */
class LogSummaryTest extends OnAFakeClock {

    @Test
    void theLastFailureThatGotNoLineGetsOneLater() throws Exception {
        GovernedExecutor pool = start(sized(1, 5));
        for (String job : List.of("first", "second")) {
            pool.submit(() -> Integer.parseInt(job));
        }
        idle(pool);

        clock.advance(ofSeconds(12));

        assertThat(log)
                .extracting(line -> line.getThrowableProxy().getMessage())
                .satisfiesExactly(
                        first -> assertThat(first).contains("first"),
                        second -> assertThat(second).contains("second"));
        assertThat(clock.alarmsSet()).isZero();
    }

    @Test
    void refusalsThatGotNoLineAreCountedInOne() {
        GovernedExecutor pool = start(builder());
        IntStream.range(0, 5).forEach(i -> pool.withDeadline(Duration.ZERO).tryExecute(NOTHING));

        clock.advance(ofSeconds(12));

        assertThat(logLines()).hasSize(2).endsWith("Pool 'test' refused 4 more tasks since the last such line.");
    }
}
