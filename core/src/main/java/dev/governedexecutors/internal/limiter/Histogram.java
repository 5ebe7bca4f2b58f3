package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.internal.concurrent.Padded;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * A count and total of times, with percentiles over the last 40 to 80 seconds. Each power of two from 16 µs to 5 hours
 * has 16 buckets, so a bucket's middle is within 3% of any time in it; below that, buckets are 1 µs wide. It takes
 * 4 KB, where one HdrHistogram takes 28. Not thread-safe.
 */
final class Histogram extends Padded {
    private static final long WINDOW = TimeUnit.SECONDS.toNanos(40);
    private static final long BILLION = 1_000_000_000;
    private static final int UNIT_BITS = 10;
    private static final int SUB_BITS = 4;
    private static final int BUCKETS = 31 << SUB_BITS;

    private int[] current = new int[BUCKETS];
    private int[] previous = new int[BUCKETS];
    private long windowEnd;
    private long countAtWindow;
    private long countAtPreviousWindow;
    private long count;

    // Ten thousand busy threads would overflow one long of nanoseconds in eleven days.
    private long totalSeconds;
    private long totalNanos;

    /** The last answer, good until something is recorded or the window moves. */
    private PoolSnapshot.Timing timing = new Summary(0, Duration.ZERO, Duration.ZERO, Duration.ZERO);

    private record Summary(long count, Duration total, Duration p50, Duration p99) implements PoolSnapshot.Timing {}

    void record(long nanos, long now) {
        if (now >= windowEnd) {
            roll(now);
        }
        current[bucketOf(nanos)]++;
        count++;
        totalNanos += nanos;
    }

    PoolSnapshot.Timing timing(long now) {
        boolean rolled = now >= windowEnd;
        if (rolled) {
            roll(now);
        }
        if (rolled || timing.count() != count) {
            timing =
                    new Summary(count, Duration.ofSeconds(totalSeconds, totalNanos), percentile(0.5), percentile(0.99));
        }
        return timing;
    }

    private void roll(long now) {
        int[] oldest = previous;
        Arrays.fill(oldest, 0);
        if (now - windowEnd < WINDOW) {
            previous = current;
            current = oldest;
            countAtPreviousWindow = countAtWindow;
            windowEnd += WINDOW;
        } else {
            Arrays.fill(current, 0);
            countAtPreviousWindow = count;
            windowEnd = now + WINDOW;
        }
        countAtWindow = count;
        totalSeconds += totalNanos / BILLION;
        totalNanos %= BILLION;
    }

    private Duration percentile(double fraction) {
        long rank = (long) Math.ceil(fraction * (double) (count - countAtPreviousWindow));
        if (rank == 0) {
            return Duration.ZERO;
        }
        int bucket = -1;
        while (rank > 0 && bucket < BUCKETS - 1) {
            bucket++;
            rank -= (long) current[bucket] + previous[bucket];
        }
        return Duration.ofNanos((lowest(bucket) + lowest(bucket + 1)) / 2);
    }

    /** Above 16 µs, this is sixteen times the binary logarithm, less a constant. */
    static int bucketOf(long nanos) {
        long units = nanos >>> UNIT_BITS;
        int shift = Math.max(0, 63 - SUB_BITS - Long.numberOfLeadingZeros(units));
        return Math.min(BUCKETS - 1, (shift << SUB_BITS) + (int) (units >>> shift));
    }

    private static long lowest(int bucket) {
        int shift = Math.max(0, (bucket >> SUB_BITS) - 1);
        return (long) (bucket - (shift << SUB_BITS)) << (shift + UNIT_BITS);
    }
}
