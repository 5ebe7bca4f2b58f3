package dev.governedexecutors.internal.limiter;

/** Whether tickets have just been ending at over two million a second. That is below the rate of workers that contend. */
final class CompletionRate {
    private static final long NANOS_A_TICKET = 500;
    private static final long LEAST_WINDOW = 100_000;

    private long windowStart;
    private long finishedBefore;
    private boolean veryHigh;

    boolean isVeryHigh(long finished, long now) {
        if (now - windowStart >= LEAST_WINDOW) {
            veryHigh = (finished - finishedBefore) * NANOS_A_TICKET > now - windowStart;
            windowStart = now;
            finishedBefore = finished;
        }
        return veryHigh;
    }
}
