package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;

class BatchRecipeTest {

    @Test
    void everyRowIsImportedAndTheReaderNeverRunsFarAhead() {
        ExampleApplication.with("batch.yml", Importer.class).run(context -> {
            AtomicInteger started = new AtomicInteger();
            Stream<String> rows = IntStream.range(0, 10_000).mapToObj(number -> {
                assertThat(number - started.get()).isLessThanOrEqualTo(4 + 100);
                return number == 17 ? "malformed" : Integer.toString(number);
            });

            long failed = context.getBean(Importer.class).importAll(rows, row -> {
                started.incrementAndGet();
                Integer.parseInt(row);
            });

            assertThat(started).hasValue(10_000);
            assertThat(failed).isOne();
        });
    }

    static class Importer {
        private final GovernedExecutor pool;

        Importer(@Qualifier("imports") GovernedExecutor pool) {
            this.pool = pool;
        }

        /** Returns how many rows failed. */
        long importAll(Stream<String> rows, Consumer<String> store) throws InterruptedException, TimeoutException {
            long failedBefore = pool.snapshot().tasks().failed();
            rows.forEach(row -> pool.execute(() -> store.accept(row)));
            if (!pool.awaitIdle(Duration.ofMinutes(10))) {
                throw new TimeoutException("The last rows are still being stored.");
            }
            return pool.snapshot().tasks().failed() - failedBefore;
        }
    }
}
