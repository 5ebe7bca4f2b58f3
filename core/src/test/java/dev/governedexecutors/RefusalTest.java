package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RefusalTest {
    @Test
    void theSearchEndsWhereEachCauseMakesAnother() {
        AtomicInteger made = new AtomicInteger();
        class Endless extends RuntimeException {
            private static final long serialVersionUID = 1;

            @Override
            public synchronized Throwable getCause() {
                assertThat(made.incrementAndGet()).isLessThan(1_000);
                return new Endless();
            }
        }

        assertThat(Refusal.in(new Endless())).isEmpty();
    }
}
