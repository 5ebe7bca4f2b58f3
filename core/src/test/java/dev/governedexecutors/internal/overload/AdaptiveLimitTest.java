package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rule alone. In each round the whole limit starts at once, and ends at once. */
class AdaptiveLimitTest {
    private static final long RUN = 20_000_000;
    private static final long HORIZON = 25 * RUN;

    private final AdaptiveLimit adaptive = new AdaptiveLimit(40);
    private long now;
    private long timeout = Long.MAX_VALUE;
    private int stuck;
    private boolean overloaded = true;

    private static IntToDoubleFunction kneeAt(int knee) {
        return calls -> Math.pow(Math.max(1, (double) calls / knee), 2);
    }

    /** Returns the limit of each round. */
    private List<Integer> rounds(int count, IntToDoubleFunction runTimes) {
        List<Integer> limits = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            limits.add(adaptive.limit());
            int calls = adaptive.live(adaptive.limit());
            long run = Math.min(timeout, (long) (RUN * runTimes.applyAsDouble(calls)));
            List<Cohort.Member> members = start(calls);
            now += run;
            members.forEach(member -> adaptive.ended(calls, member, run, run < timeout, now));
            update(true, run);
        }
        return limits;
    }

    private List<Cohort.Member> start(int calls) {
        return IntStream.range(0, calls)
                .mapToObj(i -> adaptive.started(calls, now))
                .toList();
    }

    private void update(boolean reached, long mean) {
        adaptive.update(new AdaptiveLimit.Conditions(stuck, reached, overloaded, (double) mean, HORIZON), now);
    }

    private static long count(List<Integer> limits, int limit) {
        return limits.stream().filter(each -> each == limit).count();
    }

    @Test
    void aPoolThatRefusesNothingKeepsItsWholeSize() {
        overloaded = false;

        assertThat(rounds(100, kneeAt(10))).containsOnly(40);
    }

    @Test
    void theKneeIsFoundInAFewRoundsAndThenHeld() {
        rounds(15, kneeAt(10));

        List<Integer> limits = rounds(500, kneeAt(10));

        assertThat(count(limits, 10)).isGreaterThan(450);
        assertThat(limits).allMatch(limit -> limit >= 5 && limit <= 12);
    }

    @Test
    void aDependencyWithNoKneeCostsOneRoundAtHalfTheLimit() {
        List<Integer> limits = rounds(500, calls -> 1);

        assertThat(limits).filteredOn(limit -> limit < 30).containsExactly(20);
        assertThat(count(limits, 40)).isGreaterThan(480);
    }

    @Test
    void anOverloadAtTheRunTimeOfQuietTimesCostsNoRoundAtFirst() {
        overloaded = false;
        update(false, RUN);
        for (int i = 0; i < 300; i++) {
            adaptive.ended(5, adaptive.started(5, now), RUN, true, now += RUN);
        }
        overloaded = true;

        assertThat(rounds(90, calls -> 1)).containsOnly(40);
        assertThat(rounds(20, calls -> 1)).contains(20);
    }

    @Test
    void theFewTasksThatEndWhileAPoolFillsUpAreNoBaseline() {
        overloaded = false;
        update(false, RUN);
        for (int i = 0; i < 128; i++) {
            adaptive.ended(30, null, 16 * RUN, true, now += RUN);
        }
        overloaded = true;

        assertThat(rounds(20, kneeAt(10))).contains(10);
    }

    @Test
    void aDependencyThatSlowsForEveryoneGetsItsWholeSizeBack() {
        rounds(50, calls -> 1);
        rounds(6, calls -> 10);

        assertThat(rounds(100, calls -> 10)).allMatch(limit -> limit >= 32);
    }

    @Test
    void aRecoveryThatLeavesTheRunTimeAsItWasIsFoundWithinFortyRounds() {
        for (int sick = 100; sick < 130; sick++) {
            rounds(sick, kneeAt(5));
            assertThat(adaptive.limit()).isLessThanOrEqualTo(6);

            assertThat(rounds(40, calls -> 1)).contains(40);
        }
    }

    @Test
    void aCollapseInWhichEveryTaskTimesOutIsFoundInTheEnd() {
        rounds(50, calls -> 1);
        timeout = 10 * RUN;
        assertThat(rounds(25, kneeAt(10))).allMatch(limit -> limit >= 36);
        rounds(40, kneeAt(10));

        assertThat(count(rounds(100, kneeAt(10)), 10)).isGreaterThan(80);
    }

    @Test
    void stuckSlotsComeOnTopOfTheKnee() {
        stuck = 12;
        update(true, RUN);
        rounds(30, kneeAt(8));

        assertThat(count(rounds(100, kneeAt(8)), 12 + 8)).isGreaterThan(85);
    }

    @Test
    void aCollapseHalvesTheLimitBeforeItsTasksEnd() {
        rounds(50, calls -> 1);
        start(40);
        for (int halved : new int[] {20, 10}) {
            now += (halved == 20 ? 5 : 20) * RUN;
            adaptive.ended(40, null, 5 * RUN, true, now);
            update(true, 5 * RUN);

            assertThat(adaptive.limit()).isEqualTo(halved);
        }
    }

    @Test
    void aHangDoesNot() {
        rounds(50, calls -> 1);
        start(40);
        for (int i = 0; i < 100; i++) {
            now += RUN;
            update(true, RUN * (i + 1));

            assertThat(adaptive.limit()).isEqualTo(40);
        }
    }

    @Test
    void aLimitThatIsNotReachedIsLiftedAndLaterIfTheOverloadCameBack() {
        for (int horizons : new int[] {10, 100}) {
            rounds(50, kneeAt(10));
            now += horizons * HORIZON;
            update(false, RUN);
            assertThat(adaptive.limit()).isLessThan(12);

            now += RUN;
            update(false, RUN);
            assertThat(adaptive.limit()).isEqualTo(40);
        }
    }
}
