package dev.governedexecutors.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class FailureLimitTest {
    private final FailureLimit limit = new FailureLimit();
    private final SplittableRandom random = new SplittableRandom(1);

    /** Tasks that start among 5 to 11, or as many as the limit allows. */
    private void tasks(int count, IntPredicate succeeds) {
        for (int i = 0; i < count; i++) {
            int concurrency = Math.min(limit.limit(), random.nextInt(5, 12));
            limit.record(concurrency, succeeds.test(concurrency), false);
        }
    }

    /** Tasks that all start at the limit, in an overloaded pool. Returns how many failed. */
    private int overload(int count, int failsAbove) {
        int failures = 0;
        for (int i = 0; i < count; i++) {
            boolean succeeds = limit.limit() <= failsAbove;
            failures += succeeds ? 0 : 1;
            limit.record(limit.limit(), succeeds, true);
        }
        return failures;
    }

    @Test
    void failuresAboveAConcurrencySetTheLimitJustUnderIt() {
        tasks(400, concurrency -> concurrency <= 10);

        assertThat(limit.limit()).isEqualTo(10);
    }

    @Test
    void badInputSetsNone() {
        tasks(1_000_000, concurrency -> random.nextInt(10) > 2);

        assertThat(limit.limit()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void anOutageWhoseFailuresPileUpSetsNone() {
        tasks(300, concurrency -> true);
        for (int i = 0; i < 2_000; i++) {
            limit.record(Math.min(40, 12 + i), false, true);
        }

        assertThat(limit.limit()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void underOverloadItKeepsTryingOneMoreAndRisesOnceThatWorks() {
        tasks(400, concurrency -> concurrency <= 10);

        assertThat(overload(5_000, 10)).isBetween(100, 500);
        assertThat(limit.limit()).isBetween(10, 11);

        overload(400, 1_000);
        assertThat(limit.limit()).isGreaterThan(40);
    }
}
