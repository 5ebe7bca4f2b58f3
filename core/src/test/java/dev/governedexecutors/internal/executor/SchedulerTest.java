package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Refusal.Reason.QUEUE_FULL;
import static dev.governedexecutors.Refusal.Reason.SHUTDOWN;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class SchedulerTest extends OnAFakeClock {
    private final AtomicInteger runs = new AtomicInteger();
    private final Runnable count = runs::incrementAndGet;

    private GovernedScheduler scheduler(PoolBuilder builder) {
        return (GovernedScheduler) start(builder.kind(PoolKind.SCHEDULED));
    }

    private void pass(int seconds, GovernedScheduler pool) throws InterruptedException {
        for (int i = 0; i < seconds; i++) {
            clock.advance(Duration.ofSeconds(1));
            until(() -> pool.snapshot().active() == 0);
        }
    }

    @Test
    void aOneOffIsASubmissionOnlyWhenItFallsDue() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        MDC.put("user", "a");
        ScheduledFuture<String> future = pool.schedule(() -> MDC.get("user"), 10, SECONDS);
        pass(9, pool);
        PoolSnapshot before = idle(pool);
        assertThat(List.of(before.scheduled(), before.queued(), before.queueRemaining()))
                .containsExactly(1, 0, 4);
        assertThat(before.tasks().submitted()).isZero();
        assertThat(future.getDelay(SECONDS)).isEqualTo(1);
        pass(1, pool);
        assertThat(result(future)).isEqualTo("a");
        assertThat(pool.snapshot().scheduled()).isZero();
    }

    @Test
    void pendingTasksAreBoundedAndACancelledOneFreesItsPlaceAtOnce() {
        GovernedScheduler pool = scheduler(sized(1, 2));
        ScheduledFuture<?> first = pool.schedule(count, 1, HOURS);
        ScheduledFuture<?> second = pool.scheduleAtFixedRate(count, 1, 1, HOURS);
        refused(QUEUE_FULL, () -> pool.schedule(count, 1, HOURS));
        occupy(pool, 1);
        refused(QUEUE_FULL, () -> pool.execute(count));
        assertThat(first.cancel(false) && second.cancel(false)).isTrue();
        assertThat(first.isCancelled() && second.isCancelled()).isTrue();
        assertThat(addsUp(pool).queueRemaining()).isEqualTo(2);
    }

    @Test
    void aFullQueueNeverEndsAPeriodicTaskAndItsLatenessIsItsWait() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 2));
        pool.scheduleWithFixedDelay(count, 1, 10, SECONDS);
        Hold hold = occupy(pool, 1);
        pool.execute(NOTHING);
        assertThat(pool.tryExecute(NOTHING)).isFalse();
        clock.advance(Duration.ofSeconds(4));
        assertThat(addsUp(pool).queued()).isEqualTo(2);
        hold.release();
        assertThat(idle(pool).waitTime().total()).hasSeconds(4 + 3);
        pass(9, pool);
        assertThat(runs).hasValue(1);
        pass(1, pool);
        assertThat(runs).hasValue(2);
    }

    @Test
    void aFixedRateTaskNeverOverlapsItselfAndCatchesUp() throws Exception {
        GovernedScheduler pool = scheduler(sized(4, 5));
        Hold hold = hold();
        pool.scheduleAtFixedRate(hold, 0, 1, SECONDS);
        hold.awaitEntered(1);
        clock.advance(Duration.ofSeconds(3));
        assertThat(pool.snapshot().active()).isEqualTo(1);
        hold.release();
        until(() -> {
            clock.advance(Duration.ZERO);
            return pool.snapshot().tasks().succeeded() == 4;
        });
        assertThat(hold.entered()).isEqualTo(4);
    }

    @Test
    void aThrowEndsTheJdksScheduleButNotARepeat() throws Exception {
        GovernedScheduler pool = scheduler(sized(2, 5));
        Runnable throwing = () -> {
            throw new IllegalStateException("run " + runs.incrementAndGet());
        };
        ScheduledFuture<?> jdk = pool.scheduleAtFixedRate(throwing, 1, 1, SECONDS);
        pass(3, pool);
        assertThat(failureOf(jdk)).hasMessage("run 1");
        ScheduledFuture<?> repeat = pool.repeat(throwing, () -> runs.get() < 4 ? Duration.ofSeconds(1) : null);
        pass(5, pool);
        assertThat(result(repeat)).isNull();
        assertThat(idle(pool).tasks().failed()).isEqualTo(4);
        assertThat(log).hasSize(4);
        assertThat(pool.snapshot().scheduled()).isZero();
    }

    @Test
    void aPeriodicTaskDoesNotKeepTheContextThatItWasScheduledFrom() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        MDC.put("user", "a");
        pool.scheduleAtFixedRate(() -> seen.add("user " + MDC.get("user")), 1, 1, SECONDS);
        pass(2, pool);
        assertThat(seen).containsExactly("user null", "user null");
    }

    @Test
    void cancellingARunningPeriodicTaskInterruptsAndEndsIt() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        Hold hold = hold();
        ScheduledFuture<?> future = pool.scheduleAtFixedRate(hold, 0, 1, SECONDS);
        hold.awaitEntered(1);
        assertThat(future.cancel(true)).isTrue();
        hold.awaitInterrupt();
        hold.release();
        pass(3, pool);
        assertThat(hold.entered()).isEqualTo(1);
        assertThat(idle(pool).scheduled()).isZero();
    }

    @Test
    void shutdownRunsOnlyTheOneOffsDueWithinItsTimeout() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5).shutdownTimeout(Duration.ofSeconds(5)));
        ScheduledFuture<String> soon = pool.schedule(() -> "ran", 4, SECONDS);
        ScheduledFuture<?> late = pool.schedule(count, 6, SECONDS);
        ScheduledFuture<?> periodic = pool.scheduleAtFixedRate(count, 1, 1, SECONDS);
        pool.shutdown();
        lost(SHUTDOWN, late);
        assertThat(periodic.isCancelled()).isTrue();
        refused(SHUTDOWN, () -> pool.schedule(count, 1, SECONDS));
        assertThat(pool.awaitTermination(5, MILLISECONDS)).isFalse();
        pass(4, pool);
        assertThat(result(soon)).isEqualTo("ran");
        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
        assertThat(runs).hasValue(0);
    }

    @Test
    void shutdownNowReturnsThePendingOneOffsAndThePeriodicTasksThatAreNotRunning() {
        GovernedScheduler pool = scheduler(sized(1, 5));
        ScheduledFuture<?> pending = pool.schedule(count, 1, SECONDS);
        ScheduledFuture<?> periodic = pool.scheduleAtFixedRate(NOTHING, 1, 1, SECONDS);
        Hold running = hold();
        Runnable queued = hold();
        pool.scheduleAtFixedRate(running, 0, 1, SECONDS);
        running.awaitEntered(1);
        pool.scheduleAtFixedRate(queued, 0, 1, SECONDS);
        assertThat(pool.shutdownNow()).containsExactly(queued, count, NOTHING);
        assertThat(periodic.isCancelled()).isTrue();
        lost(SHUTDOWN, pending);
    }

    @Test
    void shutdownNowEndsTheSchedulesOfASuspendedPoolThatHasNoThreadLeft() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        ScheduledFuture<?> periodic = pool.scheduleAtFixedRate(NOTHING, 1, 1, SECONDS);
        pool.suspend();
        until(() -> pool.snapshot().poolSize() == 0);

        assertThat(pool.shutdownNow()).containsExactly(NOTHING);

        assertThat(periodic.isCancelled()).isTrue();
        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
        assertThat(pool.snapshot().poolSize()).isZero();
    }

    @Test
    void schedulesSurviveAStopAndAStart() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        pool.scheduleWithFixedDelay(count, 1, 1, SECONDS);
        pool.schedule(NOTHING, 2, SECONDS);
        pool.windDown();
        assertThat(pool.awaitIdle(Duration.ZERO)).isFalse();
        pass(2, pool);
        assertThat(idle(pool).tasks().succeeded()).isEqualTo(1);
        pool.suspend();
        pass(2, pool);
        assertThat(runs).hasValue(0);
        pool.resume();
        // The run is overdue. Moving the clock now could let the next one fall due as well.
        clock.advance(Duration.ZERO);
        idle(pool);
        assertThat(runs).hasValue(1);
    }

    @Test
    void oneThreadKeepsTheProcessAliveWhileThereAreSchedules() throws Exception {
        GovernedScheduler pool = track(builder().keepAlive(Duration.ZERO).buildScheduler());
        ScheduledFuture<?> far = pool.schedule(NOTHING, 1, HOURS);
        assertThat(result(pool.schedule(() -> "on the real timer", 1, MILLISECONDS)))
                .isNotNull();
        until(() -> pool.snapshot().poolSize() == 1);
        far.cancel(false);
        until(() -> pool.snapshot().poolSize() == 0);
    }

    @Test
    void aRunThatShutdownLeftToFinishCanStillBeInterrupted() {
        GovernedScheduler pool = scheduler(sized(1, 2));
        Hold run = hold();
        ScheduledFuture<?> schedule = pool.scheduleAtFixedRate(run, 1, 1, SECONDS);
        clock.advance(Duration.ofSeconds(1));
        run.awaitEntered(1);
        pool.shutdown();
        run.assertNotInterrupted();

        assertThat(schedule.cancel(true)).isTrue();
        run.awaitInterrupt();
    }

    @Test
    void everyOneOffThatFailsUnobservedIsLogged() throws Exception {
        GovernedScheduler pool = scheduler(sized(1, 5));
        for (int job = 0; job < 3; job++) {
            pool.schedule(() -> List.of().get(0), 1, SECONDS);
        }

        pass(1, pool);
        idle(pool);
        pass(1, pool);

        assertThat(logLines()).hasSize(3).allMatch(line -> line.endsWith("nothing waits on its future."));
    }
}
