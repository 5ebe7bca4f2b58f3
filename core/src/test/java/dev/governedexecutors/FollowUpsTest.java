package dev.governedexecutors;

import static dev.governedexecutors.spi.Acceptance.CHAINED;
import static dev.governedexecutors.spi.Acceptance.FOLLOW_UP;
import static dev.governedexecutors.spi.Acceptance.RESERVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Refusal.Reason;
import dev.governedexecutors.internal.executor.ManualClockPools;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that nobody would retry, and the question that a pool is asked before them. */
class FollowUpsTest extends PoolTestBase {
    private HostedPool hosted(PoolBuilder builder) {
        return (HostedPool) start(builder);
    }

    @ParameterizedTest
    @EnumSource(RejectionPolicy.class)
    void aFullPoolRefusesTheQuestionAndStillRunsWhatItHadAgreedTo(RejectionPolicy policy) throws Exception {
        HostedPool pool = hosted(sized(1, 1)
                .rejectionPolicy(policy)
                .fallback(Setting.BLOCK_TIMEOUT, Duration.ofMillis(1))
                .tenantShare(0.5));
        Hold hold = occupy(pool, 1);
        pool.requireRoom();
        assertThat(pool.snapshot().tasks().submitted()).isOne();
        pool.reconfigure(settings -> settings.deadline(Duration.ofNanos(1)));

        for (int i = 0; i < 10_050; i++) {
            pool.view(RESERVED, false).withTenant("one").execute(NOTHING);
        }
        refused(Reason.QUEUE_FULL, pool::requireRoom);
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        hold.release();

        PoolSnapshot.Tasks tasks = idle(pool).tasks();
        assertThat(List.of(tasks.succeeded(), tasks.rejected(), tasks.dropped(), tasks.callerRan()))
                .containsExactly(10_051L, 2L, 0L, 0L);
    }

    @Test
    void followUpsEndAtTheirLimitAndSoDoesTheQuestionThatOneAsks() throws Exception {
        HostedPool pool = hosted(sized(1, 1));
        HostedPool other = hosted(sized(1, 1));
        PoolView fromAFollowUp = other.view(FOLLOW_UP, false);
        occupy(pool, 1);
        pool.execute(NOTHING);

        refused(Reason.QUEUE_FULL, () -> pool.view(CHAINED, false).execute(NOTHING));
        result(fromAFollowUp.submit(() -> {
            pool.requireRoom();
            for (int i = 1; i < 10_000; i++) {
                pool.view(CHAINED, false).execute(NOTHING);
            }
        }));

        assertThat(refused(Reason.QUEUE_FULL, () -> pool.view(FOLLOW_UP, false).execute(NOTHING))
                        .getMessage())
                .contains("their limit of 10000");
        lost(Reason.QUEUE_FULL, fromAFollowUp.submit(pool::requireRoom));
    }

    @Test
    void underDiscardAFollowUpIsLostAndCounted() {
        HostedPool pool = hosted(sized(1, 0).rejectionPolicy(RejectionPolicy.DISCARD));
        occupy(pool, 1);

        lost(Reason.QUEUE_FULL, pool.view(FOLLOW_UP, false).submit(NOTHING));
        refused(
                Reason.QUEUE_FULL,
                () -> pool.view(Acceptance.UNDROPPABLE, false).submit(NOTHING));
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCK", "CALLER_RUNS"})
    void oneCallerWaitsForRoomAndTheOthersAreRefused(RejectionPolicy policy) throws Exception {
        // On a clock that stands still, the pool never counts as stuck.
        HostedPool pool =
                track(ManualClockPools.start(sized(1, 0).rejectionPolicy(policy).blockTimeout(PoolSettings.NONE)));
        Hold hold = occupy(pool, 1);
        Background waiter = background(pool::requireRoom).parked();

        refused(Reason.QUEUE_FULL, pool::requireRoom);
        hold.release();

        result(waiter.done());
        assertThat(idle(pool).tasks().submitted()).isEqualTo(2);
    }

    @Test
    void nobodyWaitsForAPoolWhoseTasksHaveStoppedFinishing() {
        HostedPool pool =
                hosted(sized(1, 0).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(PoolSettings.NONE));
        occupy(pool, 1);

        refused(Reason.QUEUE_FULL, pool::requireRoom);
    }

    @Test
    void aFollowUpWaitsForAThreadThatCouldNotStart() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        HostedPool pool =
                hosted(sized(1, 1).threadFactory(body -> attempts.incrementAndGet() < 3 ? null : new Thread(body)));

        assertThat(result(pool.view(RESERVED, false).submit(() -> "ran"))).isEqualTo("ran");
    }

    @Test
    void aLongLivedTaskCanSubmitItselfAgainWhileItHoldsTheOnlySlot() throws Exception {
        GovernedExecutor pool = start(sized(1, 0));
        AtomicInteger runs = new AtomicInteger();
        pool.longLived().execute(new Runnable() {
            @Override
            public void run() {
                refused(Reason.QUEUE_FULL, () -> pool.longLived().execute(NOTHING));
                if (runs.incrementAndGet() < 3) {
                    pool.longLived().execute(this);
                }
            }
        });

        assertThat(idle(pool).tasks().succeeded()).isEqualTo(3);
    }

    @Test
    void aViewCanHoldFailuresAsTheJdksAsyncFuturesDo() throws Exception {
        HostedPool pool = hosted(sized(1, 1).rejectionPolicy(RejectionPolicy.DISCARD));
        PoolView view = pool.view(Acceptance.ORDINARY, true);
        Throwable thrown = result(view.submit(() -> Integer.parseInt("x")).handle((value, failure) -> failure));
        occupy(pool, 1);
        CompletableFuture<?> cancelled = view.submit(NOTHING);
        Throwable discarded = result(view.submit(NOTHING).handle((value, failure) -> failure));
        cancelled.cancel(false);

        assertThat(thrown).isInstanceOf(CompletionException.class).hasCauseInstanceOf(NumberFormatException.class);
        assertThat(discarded).isInstanceOf(CompletionException.class).hasCauseInstanceOf(TaskRefusedException.class);
        assertThat(cancelled).isCancelled();
    }
}
