package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TrivialTasksTest {
    private static final long HIT = 20_000;
    private static final long MISS = 20_000_000;

    private final TrivialTasks trivial = new TrivialTasks();

    /** One task in ten is a miss. */
    private void tasks(int count, long miss, boolean missesSucceed) {
        for (int i = 0; i < count; i++) {
            trivial.record(i % 10 == 0 ? miss : HIT, missesSucceed || i % 10 != 0);
        }
    }

    @Test
    void hitsAreLeftOutAndMadeUpFor() {
        tasks(5_000, MISS, true);

        assertThat(trivial.withoutTrivial(new double[] {HIT, MISS, HIT})).containsExactly(MISS);
        assertThat(trivial.withoutTrivial(new double[] {HIT, HIT})).isEmpty();
        assertThat(trivial.tasksFor(10)).isBetween(90, 110);
    }

    @Test
    void hitsStayTrivialThroughAnOutage() {
        tasks(1_000, MISS, true);
        tasks(20_000, MISS, false);

        assertThat(trivial.includes(HIT)).isTrue();
    }

    @Test
    void aShortCollapseDoesNotMakeHealthyTasksTrivial() {
        tasks(1_000, MISS, true);
        tasks(1_000, 1_000 * MISS, true);

        assertThat(trivial.includes(MISS)).isFalse();
    }

    @Test
    void aCutoffFromACollapseFallsThoughSomeInputIsBad() {
        for (int i = 0; i < 1_000; i++) {
            trivial.record(i < 100 ? 1_000 * MISS : MISS, i % 20 != 0);
        }

        assertThat(trivial.includes(MISS)).isFalse();
    }

    @Test
    void nothingIsTrivialOnceEveryTaskIsShort() {
        tasks(1_000, MISS, true);
        tasks(4_000, HIT, true);

        assertThat(trivial.includes(HIT)).isFalse();
        assertThat(trivial.tasksFor(10)).isEqualTo(10);
    }
}
