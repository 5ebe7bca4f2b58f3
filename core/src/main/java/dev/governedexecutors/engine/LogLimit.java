package dev.governedexecutors.engine;

import java.util.concurrent.TimeUnit;

/** Lets one line through every ten seconds, and counts the rest. Not thread-safe. */
final class LogLimit {
    private static final long PERIOD = TimeUnit.SECONDS.toNanos(10);

    private long nextAt;
    private long skipped;

    /** Whether this event gets a line. If so, {@link #takeSkipped} ends it. */
    boolean allows(long now) {
        if (now < nextAt) {
            skipped++;
            return false;
        }
        nextAt = now + PERIOD;
        return true;
    }

    void skip(long events) {
        skipped += events;
    }

    String takeSkipped() {
        long count = skipped;
        skipped = 0;
        return count == 0 ? "" : " " + count + " more since the last such line.";
    }
}
