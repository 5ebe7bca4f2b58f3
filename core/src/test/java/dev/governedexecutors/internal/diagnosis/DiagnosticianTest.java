package dev.governedexecutors.internal.diagnosis;

import static dev.governedexecutors.Diagnosis.Code.SATURATED;
import static dev.governedexecutors.Diagnosis.Code.SLOW_DEPENDENCY;
import static dev.governedexecutors.Diagnosis.Code.STALLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.Diagnosis.Code;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

/** Made-up samples, a second apart, of a pool with 40 slots on 8 CPUs. */
class DiagnosticianTest {
    private static final long SECOND = 1_000_000_000;

    private long now;
    private long submitted;
    private long turnedAway;
    private long quiet;
    private long cpu;
    private long processCpu;
    private double processLoad = 0.2;
    private int queued;
    private boolean batch;
    private RunTimes runs = new RunTimes(0, 0, 0, 0);
    private final Diagnostician diagnostician = new Diagnostician(sample());

    private Sample sample() {
        return new Sample(
                now,
                40,
                40,
                queued,
                100,
                submitted,
                turnedAway,
                batch,
                quiet,
                runs,
                new Sample.Cpu(runs.total(), cpu, processCpu, 8));
    }

    /** Every finding seen in that time. */
    private Map<Code, String> run(int seconds, int perSecond, DoubleSupplier runMillis, double cpuMillis) {
        Map<Code, String> seen = new HashMap<>();
        for (int second = 0; second < seconds; second++) {
            for (int i = 0; i < perSecond; i++) {
                long run = (long) (runMillis.getAsDouble() * 1e6);
                long grade = Math.round(16 * Math.log((double) run) / Math.log(2));
                runs = new RunTimes(
                        runs.count() + 1,
                        runs.total() + run,
                        runs.grades() + grade,
                        runs.squaredGrades() + grade * grade);
            }
            now += SECOND;
            submitted += perSecond;
            quiet = perSecond == 0 && queued > 0 ? quiet + SECOND : 0;
            cpu += (long) (cpuMillis * 1e6 * Math.max(1, perSecond));
            processCpu += (long) (processLoad * 8 * SECOND);
            StackTraceElement frame = new StackTraceElement("com.example.Ledger", "fetch", "Ledger.java", 12);
            seen.putAll(diagnostician.add(sample(), () -> new Stacks(List.of(List.of(frame)), 0)));
        }
        return seen;
    }

    @Test
    void aSlowDependencyIsNamedWithinSecondsAndClearsWithIt() {
        assertThat(run(10, 20, () -> 200, 40)).isEmpty();
        assertThat(run(4, 6, () -> 1_640, 40).get(SLOW_DEPENDENCY))
                .startsWith("Tasks take 1.64 s, up from 200 ms, and their CPU time went only from 40 ms to 40 ms.")
                .contains("com.example.Ledger.fetch(Ledger.java:12)");
        run(600, 6, () -> 1_640, 40);
        assertThat(run(1, 6, () -> 1_640, 40)).containsOnlyKeys(SLOW_DEPENDENCY);
        run(3, 20, () -> 200, 40);
        assertThat(run(60, 20, () -> 200, 40)).isEmpty();
    }

    @Test
    void heavierTasksAndAShortageOfCpuAreNoSlowDependency() {
        run(10, 20, () -> 200, 40);
        assertThat(run(10, 6, () -> 1_640, 1_400)).isEmpty();
        run(600, 20, () -> 200, 40);
        processLoad = 0.95;
        assertThat(run(10, 6, () -> 1_640, 40)).isEmpty();
    }

    @Test
    void hoursOfVeryMixedTasksRaiseNothing() {
        Random random = new Random(1);
        for (int perSecond : new int[] {1, 3, 20}) {
            assertThat(run(3_600, perSecond, () -> random.nextInt(5) == 0 ? 2_000 : 10, 1))
                    .isEmpty();
        }
    }

    @Test
    void aLongJobThatComputesIsNotStalledButOneThatStandsStillIs() {
        queued = 10;
        assertThat(run(600, 0, () -> 0, 500)).isEmpty();
        assertThat(run(4, 0, () -> 0, 0)).containsOnlyKeys(STALLED);
    }

    @Test
    void tasksThatUsuallyTakeMinutesAreGivenMinutes() {
        queued = 10;
        run(1, 4, () -> 60_000, 0);
        assertThat(run(170, 0, () -> 0, 0)).isEmpty();
        assertThat(run(20, 0, () -> 0, 0)).containsOnlyKeys(STALLED);
    }

    @Test
    void aQueueThatStaysFullIsSaturationExceptInABatch() {
        queued = 100;
        batch = true;
        assertThat(run(60, 20, () -> 200, 40)).isEmpty();
        batch = false;
        assertThat(run(1, 20, () -> 200, 40)).containsOnlyKeys(SATURATED);
    }

    @Test
    void adviceIsTheLesserOfWhatTheArrivalsNeedAndTheCpusAllow() {
        run(10, 100, () -> 200, 40);
        assertThat(diagnostician.advice().maxSize()).isEqualTo(25);
        run(10, 260, () -> 200, 40);
        assertThat(diagnostician.advice().maxSize()).isEqualTo(40);
        assertThat(diagnostician.advice().arithmetic())
                .startsWith("260.0 tasks a second x 200.000 ms each x 1.25 for headroom = 65.")
                .contains("8 CPUs x (1 + 160.000 ms waiting / 40.000 ms computing) = 40. The CPUs cannot keep up");
    }

    @Test
    void oneStallDoesNotExcuseTheNext() {
        for (int stall = 0; stall < 3; stall++) {
            queued = 10;
            assertThat(run(7, 0, () -> 0, 0)).containsKey(STALLED);
            queued = 0;
            run(1, 4, () -> 8_000, 0);
            run(7, 0, () -> 0, 0);
        }
    }

    @Test
    void theFirstWordOnAFloodGoesByTheFloodAndNotByTheCalmBeforeIt() {
        run(10, 10, () -> 200, 1);
        submitted += 200;
        turnedAway += 200;
        assertThat(run(1, 200, () -> 200, 1).get(SATURATED))
                .startsWith("200 of the last 400 tasks")
                .contains("This load needs about 100 slots");
    }
}
