package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Diagnosis.Code.STALLED;
import static dev.governedexecutors.Refusal.Reason.EXPIRED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Hold;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Work that is done in a future's stages is held to the same limits as work in the task. */
class SlowStagesTest extends OnAFakeClock {

    /** Returns once the stage has entered. A stage that a real worker runs takes as long as the test lets the clock run. */
    private Hold stageOn(GovernedExecutor pool) {
        Hold start = hold();
        Hold stage = hold();
        pool.submit(start).thenRun(stage);
        start.release();
        stage.awaitEntered(1);
        return stage;
    }

    @Test
    void theirTimeCountsInThePredictedWaitAndInTheAdvice() throws Exception {
        GovernedExecutor pool = start(sized(1, 100).maxWait(ofMillis(250)));
        for (int i = 0; i < 30; i++) {
            Hold stage = stageOn(pool);
            clock.advance(ofMillis(100));
            stage.release();
            idle(pool);
        }
        stageOn(pool);

        long accepted =
                IntStream.range(0, 100).filter(i -> pool.tryExecute(NOTHING)).count();

        assertThat(accepted).isEqualTo(2);
        assertThat(pool.snapshot().diagnosis().advice().runTime()).hasMillis(100);
        assertThat(pool.snapshot().diagnosis().advice().maxSize()).isEqualTo(2);
    }

    @Test
    void whenTheyHoldEveryThreadAcceptedTasksStillExpireAndThePoolIsStalled() {
        GovernedExecutor pool = start(sized(1, 100));
        stageOn(pool);
        Hold start = hold();
        Hold second = hold();
        pool.submit(start).thenRun(second);
        clock.advance(ofMillis(500));
        start.release();
        second.awaitEntered(1);

        CompletableFuture<?> granted = pool.withDeadline(ofSeconds(2)).submit(NOTHING);
        pool.execute(NOTHING);
        clock.advance(ofSeconds(2));

        assertThat(granted).isDone();
        lost(EXPIRED, granted);
        until(() -> {
            clock.advance(ofSeconds(1));
            return pool.snapshot().diagnosis().has(STALLED);
        });
        assertThat(pool.snapshot().diagnosis().findings().get(0).message())
                .contains("2 of 2 sampled workers are at", "Hold.run");
        assertThat(pool.snapshot().poolSize()).isEqualTo(2);
    }

    @Test
    void aQuickStageAfterASlowTaskFindsTheSlotFreeUnderMaxWait() throws Exception {
        GovernedExecutor pool = start(sized(1, 0).maxWait(ofMillis(100)));
        Hold task = hold();
        CompletableFuture<String> chain = pool.submit(task).thenCompose(done -> pool.submit(() -> "ran"));
        task.awaitEntered(1);

        clock.advance(ofSeconds(3));
        task.release();

        assertThat(result(chain)).isEqualTo("ran");
    }
}
