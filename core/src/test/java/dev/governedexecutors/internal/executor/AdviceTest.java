package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.internal.executor.Simulation.plain;
import static dev.governedexecutors.internal.executor.Stage.Work.waiting;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Diagnosis;
import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.Setting;
import dev.governedexecutors.internal.executor.Stage.Sighting;
import dev.governedexecutors.internal.executor.Stage.Work;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Advice is checked by taking it, and messages by their figures. The machine has four CPUs. */
class AdviceTest {
    private static final Work QUICK = waiting(0.02);
    private static final Work REPORT = Work.of(0.04, 0.16);

    record Load(String name, int size, int capacity, Consumer<Stage> script) {
        PoolSnapshot runOn(int threads) {
            Stage stage = new Stage(plain(threads, capacity), 1);
            script.accept(stage);
            return stage.snapshot();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static final List<Load> LOADS = List.of(
            new Load("waiting, on too few", 4, 50, s -> s.load(600, 30, QUICK)),
            new Load("waiting, on too many", 200, 50, s -> s.load(600, 30, QUICK)),
            new Load("waiting, on too many with no queue", 200, 0, s -> s.load(300, 30, QUICK)),
            new Load("long calls, on too few", 4, 20, s -> s.load(1, 400, waiting(12))),
            new Load(
                    "bursts, on too many",
                    200,
                    10,
                    s -> s.repeat(15, () -> s.burst(80, waiting(0.1)).idle(2))),
            new Load("reports, with CPU to spare", 4, 50, s -> s.load(50, 30, REPORT)),
            new Load("reports, up to the CPUs", 8, 50, s -> s.load(160, 30, REPORT)),
            new Load("reports, at the CPUs' limit", 20, 50, s -> s.load(160, 30, REPORT)),
            new Load("reports, far beyond it", 100, 50, s -> s.load(160, 30, REPORT)),
            new Load("computing, on too few", 1, 50, s -> s.load(200, 30, Work.of(0.05, 0))),
            new Load("computing, on too many", 32, 50, s -> s.load(200, 30, Work.of(0.05, 0))));

    @ParameterizedTest
    @FieldSource("LOADS")
    void theAdvisedSizeLosesNoThroughputAndSlowsNoTaskForNothing(Load load) {
        PoolSnapshot before = load.runOn(load.size());
        PoolSnapshot after = load.runOn(before.diagnosis().advice().maxSize());
        double gain =
                (double) after.tasks().succeeded() / (double) before.tasks().succeeded();

        assertThat(gain).isGreaterThan(load.name().matches(".*(too few|spare|up to).*") ? 1.5 : 0.98);
        assertThat(meanRun(after) / meanRun(before)).isLessThan(Math.max(1.05, Math.sqrt(gain)));
    }

    private static double meanRun(PoolSnapshot pool) {
        return (double) pool.runTime().total().toNanos()
                / (double) pool.runTime().count();
    }

    private static String lastMessage(Stage stage, Code code) {
        return stage.sightings().stream()
                .filter(seen -> seen.code() == code)
                .reduce((first, second) -> second)
                .orElseThrow()
                .message();
    }

    @Test
    void tasksThatOnlyComputeAreAdvisedOneSlotForEachCpu() {
        Stage stage = new Stage(plain(32, 50), 1).load(200, 15, Work.of(0.05, 0));

        assertThat(stage.diagnosis().advice().maxSize()).isEqualTo(SimulatedMachine.CPUS);
        assertThat(stage.sightings()).noneMatch(seen -> seen.message().contains("Raise max-size"));
        assertThat(lastMessage(stage, Code.SATURATED)).contains("The CPUs cannot keep more slots busy");
    }

    @Test
    void aFloodIsAdvisedByItsOwnRateAndTheAdviceOutlastsIt() {
        Stage stage = new Stage(plain(4, 50), 1).load(10, 10, QUICK).load(800, 4.5, QUICK);
        assertThat(lastMessage(stage, Code.SATURATED)).containsPattern("This load needs about 2[012] slots");

        assertThat(stage.load(10, 120, QUICK).diagnosis().advice().maxSize()).isBetween(20, 22);
        assertThat(stage.load(10, 900, QUICK).diagnosis().advice().maxSize()).isLessThanOrEqualTo(4);
    }

    @Test
    void aBurstIsNoRateAndItsFiguresArePossible() {
        Stage stage = new Stage(plain(4, 100).deadline(ofMillis(1_500)), 1);
        stage.burst(200, waiting(0.2)).idle(10);

        assertThat(stage.sightings())
                .extracting(Sighting::message)
                .noneMatch(message -> message.contains("needs about"))
                .anyMatch(message -> message.startsWith("168 tasks were turned away"));
        assertThat(lastMessage(stage, Code.SATURATED)).contains("bursts");
    }

    @Test
    void noSizeIsAdvisedWhileTheAdaptiveLimitIsLower() {
        Stage stage = new Stage(plain(40, 400).maxWait(ofMillis(500)).adaptive(true), 1);
        Work thrashing = new Work(
                0.0001, () -> 0.02 * Math.pow(Math.max(1, stage.snapshot().active() / 10.0), 2), 0);
        stage.load(1_000, 20, thrashing);

        assertThat(lastMessage(stage, Code.SATURATED))
                .contains("adaptive limit")
                .doesNotContain("Raise");
        assertThat(stage.diagnosis().advice()).isNull();
        assertThat(stage.diagnosis().whyNoAdvice()).contains("adaptive limit");
    }

    @Test
    void norWhileTasksWaitForAConnection() {
        Stage stage = new Stage(plain(20, 10), 1);
        stage.machine.waitIn("com.zaxxer.hikari.util.ConcurrentBag.borrow");
        stage.load(500, 10, waiting(0.2));

        assertThat(stage.diagnosis().advice()).isNull();
        assertThat(lastMessage(stage, Code.SATURATED))
                .contains("a connection", "ConcurrentBag.borrow(Library.java:1), called from com.example.Ledger.fetch");
    }

    @Test
    void norWhileOtherWorkTakesTheCpus() {
        Stage stage = new Stage(plain(30, 10), 1);
        stage.machine.giveAway(3, false);
        stage.load(100, 10, REPORT);

        assertThat(stage.diagnosis().advice()).isNull();
        assertThat(lastMessage(stage, Code.SATURATED)).contains("The CPUs are busy");
    }

    @Test
    void aSlowdownLeavesTheEarlierAdviceAsItWas() {
        Stage stage = new Stage(plain(400, 100), 1).load(100, 20, waiting(0.1));
        int healthy = stage.diagnosis().advice().maxSize();

        assertThat(stage.load(100, 20, waiting(2)).diagnosis().advice()).isNull();
        assertThat(stage.load(100, 20, waiting(0.1)).diagnosis().advice().maxSize())
                .isBetween(healthy - 2, healthy + 2);
    }

    @Test
    void theFirstSecondsOfASlowdownAreNoReasonForMoreSlots() {
        for (int seed = 1; seed <= 10; seed++) {
            Stage stage = new Stage(plain(10, 100).maxWait(ofMillis(500)), seed).load(90, 4 + seed / 10.0, QUICK);
            assertThat(stage.load(90, 12, waiting(4)).sightings())
                    .extracting(Sighting::message)
                    .isNotEmpty()
                    .noneMatch(message -> message.contains("aise max-size"));
        }
    }

    @Test
    void aSlowDependencyClearsInAPoolThatOnlyHasALongLivedTask() {
        Stage stage = new Stage(plain(40, 100), 1);
        stage.burst(1, waiting(600), stage.pool().longLived())
                .load(50, 15, QUICK)
                .load(50, 10, waiting(0.4));
        assertThat(lastMessage(stage, Code.SLOW_DEPENDENCY)).startsWith("Tasks take 400 ms, up from 20.2 ms");

        assertThat(stage.idle(10).diagnosis().findings()).isEmpty();
        assertThat(stage.sightings()).noneMatch(seen -> seen.message().contains("take 0 ms"));
    }

    @Test
    void aFirstBatchOfLongCallsIsWordedAsWhatWasSeenAndOnlyOnce() {
        Stage stage = new Stage(plain(4, 100), 1).burst(40, waiting(12)).idle(125);

        assertThat(stage.sightings()).isNotEmpty().allSatisfy(seen -> {
            assertThat(seen.at()).isLessThan(13.5);
            assertThat(seen.message()).startsWith("No task has finished yet").contains("may be merely long");
        });
    }

    @Test
    void aFailingPoolNamesTheException() {
        Stage stage = new Stage(plain(4, 100), 1).load(20, 5, QUICK.failing(1));

        assertThat(lastMessage(stage, Code.FAILING))
                .containsPattern("^(\\d+) of the last \\1 tasks to end have failed. The last threw ");
    }

    @Test
    void theHistoryKeepsTheLastTwentyOfEachNewestFirst() {
        Stage stage = new Stage(plain(1, 0), 1);
        for (int burst = 2; burst <= 30; burst++) {
            int capacity = burst;
            stage.burst(burst, QUICK).idle(10);
            stage.pool().reconfigure(settings -> settings.keepAlive(ofMillis(capacity)));
        }
        Diagnosis diagnosis = stage.diagnosis();

        assertThat(diagnosis.history())
                .hasSize(20)
                .allMatch(past -> !past.until().isBefore(past.since()));
        assertThat(diagnosis.history().get(0).message()).startsWith("29 tasks were turned away");
        assertThat(diagnosis.changes())
                .hasSize(20)
                .first()
                .satisfies(change -> assertThat(List.of(change.setting(), change.from(), change.to()))
                        .containsExactly(Setting.KEEP_ALIVE, "29ms", "30ms"));
    }
}
