package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Diagnosis.Code.SATURATED;
import static dev.governedexecutors.Diagnosis.Code.STALLED;
import static dev.governedexecutors.Diagnosis.Code.STARVATION;
import static dev.governedexecutors.Refusal.Reason.STARVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Hold;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolView;
import dev.governedexecutors.spi.Acceptance;
import dev.governedexecutors.spi.HostedPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest extends OnAFakeClock {

    private List<Diagnosis.Code> after(int seconds, GovernedExecutor pool) {
        clock.advance(Duration.ofSeconds(seconds));
        return pool.snapshot().diagnosis().findings().stream()
                .map(Diagnosis.Finding::code)
                .toList();
    }

    private static String message(GovernedExecutor pool) {
        return pool.snapshot().diagnosis().findings().get(0).message();
    }

    private static void awaitParked(GovernedExecutor pool, int workers, int queued) {
        until(() -> pool.snapshot().queued() == queued
                && pool.running(workers).stream()
                                .filter(task -> task.thread().getState() != Thread.State.RUNNABLE)
                                .filter(task -> Stream.of(task.thread().getStackTrace())
                                        .noneMatch(frame -> frame.getClassName().endsWith("Mutex")))
                                .count()
                        == workers);
    }

    /** Starts a task that, once released, does the waiting. */
    private CompletableFuture<String> parent(PoolView pool, Hold start, Callable<String> waiting) {
        return pool.submit(() -> {
            start.run();
            return waiting.call();
        });
    }

    private static void release(Hold start, int parents) {
        start.awaitEntered(parents);
        start.release();
    }

    @Test
    void aBacklogOfFollowUpsSuchAsAKafkaPollIsNoSaturation() {
        GovernedExecutor pool = start(sized(1, 10));
        occupy(pool, 1);
        PoolView followUps = ((HostedPool) pool).view(Acceptance.FOLLOW_UP, false);
        for (int i = 0; i < 50; i++) {
            followUps.execute(NOTHING);
        }

        assertThat(after(7, pool)).isEmpty();
        pool.tryExecute(NOTHING);
        assertThat(after(2, pool)).contains(SATURATED);
    }

    @Test
    void aQueueThatStaysOverItsCapacityAfterAShrinkIsSaturation() {
        GovernedExecutor pool = start(sized(1, 50));
        occupy(pool, 1);
        for (int i = 0; i < 20; i++) {
            pool.execute(NOTHING);
        }
        pool.reconfigure(settings -> settings.queueCapacity(10));

        assertThat(after(7, pool)).contains(SATURATED);
    }

    @Test
    void aPoolThatTurnsWorkAwayIsSaturatedUntilThatStops() throws Exception {
        GovernedExecutor pool = start(sized(2, 0));
        Hold hold = occupy(pool, 2);
        awaitParked(pool, 2, 0);
        pool.tryExecute(NOTHING);
        assertThat(after(2, pool)).containsExactly(SATURATED);
        assertThat(message(pool))
                .startsWith("1 task was turned away in the last ")
                .contains("Now 2 of 2 running, 0 of 0 queued.");
        assertThat(pool.snapshot().diagnosis().lastSaturation().spots())
                .singleElement()
                .satisfies(spot -> assertThat(spot.workers() + " " + spot.frame())
                        .startsWith("2 dev.governedexecutors.Hold.run(Hold.java:"));
        hold.release();
        idle(pool);
        assertThat(after(7, pool)).isEmpty();
        assertThat(logLines().stream().filter(line -> line.contains("saturated")))
                .satisfiesExactly(
                        start -> assertThat(start).contains("turned away", "too soon"),
                        known -> assertThat(known).contains("bursts"),
                        end -> assertThat(end).contains("has cleared"));
        assertThat(clock.alarmsSet()).isZero();
    }

    @Test
    void workThatWaitsWhileNothingFinishesIsAStallWithTheFrameWhereWorkersStand() throws Exception {
        GovernedExecutor pool = start(sized(2, 100));
        Hold hold = occupy(pool, 2);
        awaitParked(pool, 2, 0);
        assertThat(after(60, pool)).isEmpty();
        pool.execute(NOTHING);
        assertThat(after(7, pool)).isEmpty();
        assertThat(after(3, pool)).containsExactly(STALLED);
        assertThat(message(pool)).contains("2 of 2 sampled workers are at dev.governedexecutors.Hold.run");
        hold.release();
        idle(pool);
        assertThat(after(2, pool)).isEmpty();
    }

    @Test
    void twoParentsThatJoinChildrenQueuedBehindThemAreNamedAndSetFree() throws Exception {
        GovernedExecutor pool = start(sized(2, 10));
        Hold start = hold();
        List<CompletableFuture<String>> parents = Stream.generate(() -> parent(
                                pool, start, () -> pool.submit(() -> "child").join())
                        .exceptionally(Throwable::getMessage))
                .limit(2)
                .toList();
        release(start, 2);
        awaitParked(pool, 2, 2);
        assertThat(after(1, pool)).isEmpty();
        assertThat(after(1, pool)).containsExactly(STARVATION);
        assertThat(List.of(result(parents.get(0)), result(parents.get(1))))
                .contains("child")
                .anyMatch(message -> message.contains("round the cycle 'test' -> 'test'"));
        assertThat(message(pool)).contains("sampled waiters are at ");
        assertThat(pool.snapshot().diagnosis().isDeadlocked()).isFalse();
        assertThat(idle(pool).tasks().dropped(STARVED)).isEqualTo(1);
        assertThat(after(10, pool)).isEmpty();
    }

    @Test
    void aCycleOfPoolsLosesOneTaskAndBothPoolsSaySo() throws Exception {
        GovernedExecutor a = start(GovernedExecutor.builder("a").maxSize(1));
        GovernedExecutor b = start(GovernedExecutor.builder("b").maxSize(1));
        Hold start = hold();
        parent(a, start, () -> b.submit(() -> "child").get());
        parent(
                b,
                start,
                () -> a.<String>invokeAll(List.of(() -> "child")).get(0).get());
        release(start, 2);
        awaitParked(a, 1, 1);
        awaitParked(b, 1, 1);
        assertThat(after(2, a)).containsExactly(STARVATION);
        assertThat(message(b)).containsPattern("'a' -> 'b' -> 'a'|'b' -> 'a' -> 'b'");
        assertThat(idle(a).tasks().dropped() + idle(b).tasks().dropped()).isEqualTo(1);
    }

    @Test
    void aTaskThatWaitsForALaterOneOfItsOwnKeyIsSetFreeThoughSlotsAreFree() {
        GovernedExecutor pool = start(sized(4, 10));
        PoolView key = pool.withKey(1);
        CompletableFuture<String> parent =
                key.submit(() -> key.submit(() -> "child").join());
        awaitParked(pool, 1, 1);
        assertThat(after(2, pool)).containsExactly(STARVATION);
        assertThat(failureOf(parent)).hasMessageContaining("deadlocked");
    }

    @Test
    void onlyADeadlockThatCannotBeBrokenLeavesThePoolDeadlocked() {
        GovernedExecutor pool = start(sized(2, 10));
        CompletableFuture<Future<?>> second = new CompletableFuture<>();
        Future<?> first = pool.submit(() -> second.get().get());
        second.complete(pool.submit(() -> first.get()));
        awaitParked(pool, 2, 0);

        until(() -> after(1, pool).contains(STARVATION));

        assertThat(message(pool)).contains("None can be dropped");
        assertThat(pool.snapshot().diagnosis().isDeadlocked()).isTrue();
        pool.shutdownNow();
    }

    @Test
    void aTimedWaitIsNeitherADeadlockNorAtFirstAStall() {
        GovernedExecutor pool = start(sized(1, 10));
        pool.submit(() -> pool.submit(NOTHING).get(1, TimeUnit.HOURS));
        awaitParked(pool, 1, 1);
        assertThat(after(50, pool)).isEmpty();
        assertThat(after(20, pool)).containsExactly(STALLED);
        assertThat(pool.snapshot().tasks().dropped()).isZero();
    }

    @Test
    void nothingIsDroppedWhileOneWorkerCanStillGoOn() throws Exception {
        GovernedExecutor pool = start(sized(2, 10));
        Hold other = occupy(pool, 1);
        CompletableFuture<String> parent =
                pool.submit(() -> pool.submit(() -> "child").join());
        awaitParked(pool, 2, 1);
        assertThat(after(10, pool)).containsExactly(STALLED);
        other.release();
        assertThat(result(parent)).isEqualTo("child");
    }

    @Test
    void aWaitThatThePoolCannotSeeIsAStall() {
        GovernedExecutor pool = start(sized(1, 10));
        pool.submit(() -> CompletableFuture.supplyAsync(() -> "child", pool).get());
        awaitParked(pool, 1, 1);
        assertThat(after(10, pool)).containsExactly(STALLED);
    }

    @Test
    void aLongLivedTaskIsNoFinding() {
        GovernedExecutor pool = start(sized(2, 10));
        occupy(pool.longLived(), 2);
        pool.longLived().tryExecute(NOTHING);
        assertThat(after(120, pool)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"completeOnTimeout", "orTimeout", "deadline", "run-timeout"})
    void nothingIsDroppedForAWaitThatEndsByItself(String how) {
        GovernedExecutor pool =
                start(sized(1, 10).runTimeout(how.equals("run-timeout") ? Duration.ofHours(1) : PoolSettings.NONE));
        pool.submit(() -> switch (how) {
            case "completeOnTimeout" ->
                pool.submit(() -> 1).completeOnTimeout(0, 1, TimeUnit.HOURS).join();
            case "orTimeout" ->
                pool.submit(() -> 1).orTimeout(1, TimeUnit.HOURS).join();
            case "deadline" ->
                pool.withDeadline(Duration.ofHours(1)).submit(() -> 1).join();
            default -> pool.submit(() -> 1).get();
        });
        awaitParked(pool, 1, 1);

        assertThat(after(4, pool)).isEmpty();
        assertThat(pool.snapshot().tasks().dropped()).isZero();
    }

    @Test
    void aJoinIsDroppedAlthoughThereIsARunTimeoutSinceNoInterruptEndsIt() {
        GovernedExecutor pool = start(sized(1, 10).runTimeout(Duration.ofHours(1)));
        pool.submit(() -> pool.submit(() -> 1).join());
        awaitParked(pool, 1, 1);

        assertThat(after(2, pool)).containsExactly(STARVATION);
    }
}
