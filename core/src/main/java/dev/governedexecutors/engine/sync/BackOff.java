package dev.governedexecutors.engine.sync;

/**
 * Standing back from what another core is working on. Moving a pool's data between cores costs as much as ten empty
 * tasks, so a thread that looks again at once slows the one that it is waiting for.
 */
public final class BackOff {
    private static final int MOST_YIELDS = 64;

    private BackOff() {}

    /** Offers the core to other threads for about that long. One yield can take longer, if they take it. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yields.
    public static void forNanos(long nanos) {
        long start = System.nanoTime();
        int yields = 0;
        do {
            Thread.yield();
        } while (++yields < MOST_YIELDS && System.nanoTime() - start < nanos);
    }
}
