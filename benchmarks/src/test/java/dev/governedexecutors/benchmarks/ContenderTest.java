package dev.governedexecutors.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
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
        Semaphore started = new Semaphore(0);
        Semaphore released = new Semaphore(0);
        try (Subject subject = contender.start(2, 16)) {
            try {
                for (int i = 0; i < 18; i++) {
                    subject.pool().execute(() -> {
                        started.release();
                        released.acquireUninterruptibly();
                    });
                    started.acquire(i < 2 ? 1 : 0);
                }
                assertThatThrownBy(() -> subject.pool().execute(started::release))
                        .isInstanceOf(RuntimeException.class);
                assertThat(started.availablePermits()).isZero();
            } finally {
                released.release(19);
            }
            started.acquire(16);
            await().until(() -> subject.timed().getAsLong() > 0 == (contender.role != Contender.Role.BARE));
        }
    }
}
