package dev.governedexecutors.internal.concurrent;

/** A busy wait, for times too short to park for. */
public final class Spin {
    /** In case the clock stands still, as it does under a model checker. */
    private static final int MOST_READINGS = 256;

    private Spin() {}

    public static void forNanos(long nanos) {
        long start = System.nanoTime();
        for (int i = 0; i < MOST_READINGS && System.nanoTime() - start < nanos; i++) {
            Thread.onSpinWait();
        }
    }
}
