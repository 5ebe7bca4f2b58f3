package dev.governedexecutors.internal.executor;

import static dev.governedexecutors.Diagnosis.Code.FAILING;
import static dev.governedexecutors.Diagnosis.Code.HOT_KEY;
import static dev.governedexecutors.Diagnosis.Code.SATURATED;
import static dev.governedexecutors.Diagnosis.Code.SLOW_DEPENDENCY;
import static dev.governedexecutors.Diagnosis.Code.STALLED;
import static dev.governedexecutors.internal.executor.Simulation.plain;
import static dev.governedexecutors.internal.executor.Stage.Work.waiting;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Diagnosis.Code;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.RejectionPolicy;
import dev.governedexecutors.internal.executor.Stage.Sighting;
import dev.governedexecutors.internal.executor.Stage.Work;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Workloads whose right verdict is known, each on three seeds. The machine has four CPUs. */
class StagedWorkloadsTest {
    private static final int SEEDS = Integer.getInteger("staged.seeds", 3);
    private static final Work QUICK = waiting(0.02);
    private static final Work REPORT = Work.of(0.04, 0.16);

    /**
     * One workload.
     *
     * @param usualRun in seconds
     */
    record Staged(String name, Code verdict, double usualRun, PoolBuilder pool, Consumer<Stage> script) {
        Stage run(long seed) {
            Stage stage = new Stage(pool, seed);
            script.accept(stage);
            return stage;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Staged troubled(String name, Code verdict, PoolBuilder pool, Consumer<Stage> script) {
        return new Staged(name, verdict, 0, pool, script);
    }

    private static Staged healthy(String name, PoolBuilder pool, Consumer<Stage> script) {
        return new Staged(name, null, 0, pool, script);
    }

    private static Stage warm(Stage stage) {
        return stage.load(50, 15, QUICK);
    }

    static final List<Staged> TROUBLED = List.of(
            troubled(
                    "a hang with work waiting",
                    STALLED,
                    plain(4, 1_000),
                    s -> warm(s).trouble().load(20, 15, s.hangingFor(15))),
            troubled(
                    "a hang with no queue",
                    STALLED,
                    plain(8, 0),
                    s -> warm(s).trouble().load(20, 15, s.hangingFor(15))),
            troubled(
                    "a hang in a wide pool, where nothing waits",
                    STALLED,
                    plain(1_000, 10),
                    s -> warm(s).trouble().load(10, 15, s.hangingFor(15))),
            troubled(
                    "a hang under max-wait",
                    STALLED,
                    plain(4, 100).maxWait(ofMillis(500)),
                    s -> warm(s).trouble().load(20, 15, s.hangingFor(15))),
            troubled("a hang in a sleep", STALLED, plain(4, 1_000), s -> {
                s.machine.waitIn("java.lang.Thread.sleep");
                warm(s).trouble().load(20, 15, s.hangingFor(15));
            }),
            troubled(
                    "a hang from the very first task",
                    STALLED,
                    plain(4, 1_000),
                    s -> s.trouble().load(20, 15, s.hangingFor(15))),
            troubled("a stall that returns after 3 s", STALLED, plain(4, 1_000), s -> {
                warm(s).trouble().load(20, 30, s.hangingFor(30)).load(20, 3, QUICK);
                s.trouble().load(20, 15, s.hangingFor(15));
            }),
            new Staged("a hang among tasks of 20 s", STALLED, 20, plain(4, 1_000), s -> {
                s.machine.waitIn("java.lang.Thread.sleep");
                s.burst(16, waiting(20))
                        .idle(81)
                        .trouble()
                        .burst(8, s.hangingFor(70))
                        .idle(70);
            }),
            troubled(
                    "a tenfold slowdown",
                    SLOW_DEPENDENCY,
                    plain(40, 100),
                    s -> warm(s).trouble().load(50, 15, waiting(0.2))),
            troubled(
                    "a slowdown from 20 ms to 4 s",
                    SLOW_DEPENDENCY,
                    plain(400, 100),
                    s -> warm(s).trouble().load(50, 15, waiting(4))),
            troubled(
                    "a slowdown at two tasks a second",
                    SLOW_DEPENDENCY,
                    plain(20, 100),
                    s -> s.load(2, 60, REPORT).trouble().load(2, 20, Work.of(0.04, 1.6))),
            troubled("a slowdown while other work keeps the CPUs busy", SLOW_DEPENDENCY, plain(40, 100), s -> {
                s.machine.giveAway(3, true);
                s.load(50, 15, Work.of(0.01, 0.05)).trouble().load(50, 15, Work.of(0.01, 0.5));
            }),
            troubled("a flood", SATURATED, plain(4, 50), s -> warm(s).trouble().load(600, 15, QUICK)),
            troubled(
                    "a flood under max-wait",
                    SATURATED,
                    plain(4, 5_000).maxWait(ofMillis(200)),
                    s -> warm(s).trouble().load(600, 15, QUICK)),
            troubled(
                    "a flood that expires",
                    SATURATED,
                    plain(4, 5_000).deadline(ofMillis(200)),
                    s -> warm(s).trouble().load(300, 15, QUICK)),
            troubled(
                    "more work than the CPUs can do",
                    SATURATED,
                    plain(60, 50),
                    s -> s.load(20, 15, REPORT).trouble().load(160, 20, REPORT)),
            troubled(
                    "a burst larger than the queue",
                    SATURATED,
                    plain(4, 50),
                    s -> warm(s).trouble().burst(200, QUICK).idle(15)),
            troubled(
                    "a queue that stays full",
                    SATURATED,
                    plain(4, 1_000),
                    s -> s.load(2, 10, waiting(0.5))
                            .trouble()
                            .burst(1_000, waiting(0.5))
                            .idle(15)),
            troubled(
                    "every task times out",
                    FAILING,
                    plain(8, 100).runTimeout(ofSeconds(1)),
                    s -> warm(s).trouble().load(5, 15, waiting(1.01))),
            troubled(
                    "every task throws",
                    FAILING,
                    plain(8, 100),
                    s -> warm(s).trouble().load(50, 15, waiting(0.001).failing(1))),
            troubled(
                    "four in five throw",
                    FAILING,
                    plain(8, 100),
                    s -> warm(s).trouble().load(50, 15, QUICK.failing(0.8))),
            troubled(
                    "one key fills the queue",
                    HOT_KEY,
                    plain(8, 100),
                    s -> warm(s).trouble().load(200, 15, QUICK, () -> s.pool().withKey("hot"))),
            troubled(
                    "two keys wait past max-wait",
                    HOT_KEY,
                    plain(8, 1_000).maxWait(ofMillis(500)),
                    s -> warm(s).trouble().load(300, 15, QUICK, () -> s.pool().withKey(s.random.nextBoolean()))));

    static final List<Staged> HEALTHY = List.of(
            healthy("a steady load at 80%", plain(10, 100), s -> s.load(400, 60, QUICK)),
            healthy(
                    "bursts that fit",
                    plain(4, 300),
                    s -> s.repeat(20, () -> s.burst(200, QUICK).idle(3))),
            healthy(
                    "a long batch",
                    plain(4, 10_000),
                    s -> s.burst(1_000, waiting(0.5)).idle(130)),
            healthy(
                    "a batch that keeps its queue full under block",
                    policy(RejectionPolicy.BLOCK),
                    s -> s.repeat(
                            120,
                            () -> s.burst(s.snapshot().queueRemaining(), waiting(0.5))
                                    .idle(0.25))),
            healthy("a first batch of sleeps of 12 s", plain(4, 100), s -> {
                s.machine.waitIn("java.lang.Thread.sleep");
                s.burst(40, waiting(12)).idle(125);
            }),
            healthy(
                    "tasks that grow from 2 s to 12 s",
                    plain(4, 100),
                    s -> List.of(2, 4, 8, 12, 12)
                            .forEach(run ->
                                    s.burst(12, Work.of(run * 0.6, run * 0.4)).idle(3.0 * run + 1))),
            healthy(
                    "jobs that compute for a minute",
                    plain(4, 100),
                    s -> s.burst(12, Work.of(60, 0)).idle(185)),
            healthy("computing at 75% of the CPUs", plain(4, 1_000), s -> s.load(60, 60, Work.of(0.05, 0))),
            healthy(
                    "tasks that come to compute ten times as long",
                    plain(4, 1_000),
                    s -> s.load(5, 30, Work.of(0.04, 0.01)).load(5, 30, Work.of(0.4, 0.01))),
            healthy("a machine that other processes make busy", plain(64, 2_000), s -> {
                s.load(22, 20, REPORT).machine.giveAway(3, false);
                s.load(30, 20, REPORT);
            }),
            healthy("a process that other threads make busy", plain(64, 2_000), s -> {
                s.load(22, 20, REPORT).machine.giveAway(3, true);
                s.load(30, 20, REPORT);
            }),
            healthy(
                    "a hot key that keeps up",
                    plain(8, 500),
                    s -> s.load(40, 60, QUICK, () -> s.pool().withKey("hot"))),
            healthy(
                    "a key's backlog that drains",
                    plain(8, 2_000),
                    s -> s.burst(1_000, QUICK, s.pool().withKey("hot")).idle(25)),
            healthy(
                    "a dependency that flaps by half",
                    plain(20, 100),
                    s -> s.repeat(10, () -> s.load(50, 4, waiting(0.1)).load(50, 4, waiting(0.18)))),
            healthy(
                    "a load that flaps",
                    plain(10, 200),
                    s -> s.repeat(10, () -> s.load(450, 3, QUICK).idle(4))),
            healthy(
                    "a pause of 3 s now and then",
                    plain(8, 1_000),
                    s -> s.repeat(5, () -> warm(s).load(50, 3, s.hangingFor(3)))),
            healthy(
                    "a very mixed load for an hour",
                    plain(20, 100),
                    s -> s.load(3, 3_600, new Work(0.001, () -> s.random.nextInt(5) == 0 ? 2 : 0.01, 0))),
            healthy("one task in ten has bad input", plain(8, 100), s -> s.load(20, 300, QUICK.failing(0.1))),
            healthy(
                    "one batch that fails",
                    plain(8, 100),
                    s -> warm(s).burst(100, QUICK.failing(1)).load(50, 15, QUICK)),
            healthy(
                    "discard-oldest keeps the newest",
                    policy(RejectionPolicy.DISCARD_OLDEST),
                    s -> s.load(1_000, 30, QUICK)),
            healthy(
                    "a long-lived task beside quick ones",
                    plain(4, 100),
                    s -> s.burst(1, waiting(600), s.pool().longLived())
                            .load(20, 30, QUICK)
                            .idle(120)),
            healthy(
                    "a few long tasks after quick ones, with nothing waiting",
                    plain(8, 100),
                    s -> warm(s).burst(6, waiting(60)).idle(65)),
            healthy(
                    "one task a minute",
                    plain(1, 10),
                    s -> s.repeat(30, () -> s.burst(1, waiting(20)).idle(60))));

    private static PoolBuilder policy(RejectionPolicy policy) {
        return plain(4, 100).rejectionPolicy(policy);
    }

    @ParameterizedTest
    @FieldSource("TROUBLED")
    void aTroubleIsNamedWithinTenSecondsOrThreeRunTimesAndLaterClears(Staged staged) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            Stage stage = staged.run(seed);
            double by = stage.troubleBegan() + Math.max(10, 3 * staged.usualRun() + 0.5);

            assertThat(stage.sightings())
                    .allMatch(seen -> seen.at() > stage.troubleBegan())
                    .anyMatch(seen -> seen.code() == staged.verdict() && seen.at() <= by)
                    .extracting(Sighting::code)
                    .isSubsetOf(consequencesOf(staged.verdict()));
            assertThat(stage.idle(300).diagnosis().findings()).isEmpty();
            assertThat(stage.diagnosis().history()).anyMatch(past -> past.code() == staged.verdict());
        }
    }

    /** A stall also turns work away, and ends with slow tasks. Tasks that time out are slow too. */
    private static List<Code> consequencesOf(Code verdict) {
        return switch (verdict) {
            case STALLED -> List.of(STALLED, SATURATED, SLOW_DEPENDENCY);
            case FAILING -> List.of(FAILING, SLOW_DEPENDENCY);
            default -> List.of(verdict);
        };
    }

    @ParameterizedTest
    @FieldSource("HEALTHY")
    void anUnusualButHealthyLoadRaisesNothing(Staged staged) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            Stage stage = staged.run(seed);

            assertThat(stage.sightings().stream().limit(1)).isEmpty();
            assertThat(stage.snapshot().tasks().succeeded()).isPositive();
        }
    }
}
