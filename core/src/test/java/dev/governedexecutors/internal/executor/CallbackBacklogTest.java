package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolTestBase;
import dev.governedexecutors.Refusal;
import dev.governedexecutors.RejectionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallbackBacklogTest extends PoolTestBase {

    @Test
    void discardOldestMakesNoRoomWhileCallbacksAreBehind() {
        ManualWorkers engine = new ManualWorkers(sized(1, 10).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        List<Runnable> heldBack = new ArrayList<>();
        engine.clock.runBackgroundWorkOn(heldBack::add);
        engine.pool.execute(NOTHING);
        CompletableFuture<?> queued = engine.pool.submit(NOTHING);

        refused(QUEUE_FULL, () -> {
            for (int i = 0; i < 5_000; i++) {
                var unused = engine.pool.withDeadline(ofMillis(10)).submit(NOTHING);
                engine.clock.advance(ofMillis(10));
            }
        });

        assertThat(queued).isNotDone();
        engine.clock.runBackgroundWorkAtOnce();
        heldBack.forEach(Runnable::run);
    }

    @Test
    void aPoolWhoseCallbacksNeverRunStopsTakingTasksUntilTheyDo() {
        ManualWorkers engine = new ManualWorkers(sized(1, 10).deadline(ofMillis(10)));
        List<Runnable> heldBack = new ArrayList<>();
        engine.clock.runBackgroundWorkOn(heldBack::add);
        List<CompletableFuture<?>> futures = new ArrayList<>();

        Refusal refusal = refused(QUEUE_FULL, () -> {
            while (futures.size() < 5_000) {
                futures.add(engine.pool.submit(NOTHING));
                engine.clock.advance(ofMillis(10));
            }
        });

        assertThat(refusal.getMessage())
                .contains("futures of its dropped or timed-out tasks wait for a callback thread");
        assertThat(futures).hasSize(1_011);
        assertThat(heldBack).as("four callback threads and the monitor").hasSize(5);
        engine.clock.runBackgroundWorkAtOnce();
        heldBack.forEach(Runnable::run);
        assertThat(futures).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(engine.pool.tryExecute(NOTHING)).isTrue();
    }
}
