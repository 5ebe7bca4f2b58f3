package dev.governedexecutors.benchmarks;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A comparison is fair only if every contender has the same bounds, and times its tasks if we say that it does. */
class ContenderTest {

    @ParameterizedTest
    @EnumSource
    void hasTheBoundsAndTheTimingThatItIsComparedWith(Contender contender) throws Exception {

        Semaphore released = new Semaphore(0);
        try (Subject subject = contender.start(2, 16)) {
            try {
                subject.fill(2, 16, released);
                assertThatThrownBy(() -> subject.pool().execute(() -> {})).isInstanceOf(RuntimeException.class);

            } finally {
                released.release(19);
            }
            await().until(() -> released.availablePermits() == 1);
            await().until(() -> subject.timed().getAsLong() > 0 == (contender.role != Contender.Role.BARE));
        }
    }
}
