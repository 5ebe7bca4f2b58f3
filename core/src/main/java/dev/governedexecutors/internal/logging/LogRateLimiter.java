package dev.governedexecutors.internal.logging;

import java.util.concurrent.TimeUnit;

/** Lets one line through every ten seconds, and counts the events that get none. Not thread-safe. */
public final class LogRateLimiter {
    private static final long PERIOD = TimeUnit.SECONDS.toNanos(10);

    /** If the events go on, a line of their own comes first, and says more than a summary. */
    private static final long BEFORE_SUMMARY = TimeUnit.SECONDS.toNanos(1);

    private long nextAt;
    private long skipped;

    /** Whether this event gets a line. If so, that line should end with the {@link #suffixFor} those skipped. */
    public boolean allows(long now) {
        if (now < nextAt) {
            skipped++;
            return false;
        }
        nextAt = now + PERIOD;
        return true;
    }

    public void skip(long events) {
        skipped += events;
    }

    /** When to report the skipped events although no further one has come; {@link Long#MAX_VALUE} if there are none. */
    public long summaryDueAt() {
        return skipped == 0 ? Long.MAX_VALUE : nextAt + BEFORE_SUMMARY;
    }

    public long takeSkipped() {
        long count = skipped;
        skipped = 0;
        return count;
    }

    public static String suffixFor(long skipped) {
        return skipped == 0 ? "" : " " + skipped + " more since the last such line.";
    }
}
