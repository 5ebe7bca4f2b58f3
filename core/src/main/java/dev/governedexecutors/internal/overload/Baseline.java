package dev.governedexecutors.internal.overload;

/** The mean logarithm of the run time below the knee. A limit at which tasks are that fast is not too high. */
final class Baseline {
    private static final int LEAST_TASKS = 32;
    private static final int MEMORY = 512;

    /** In logarithms, so about a quarter. */
    private static final double MARGIN = 0.25;

    private double meanLog;
    private int tasks;

    /** A task has run while the pool had slots to spare. */
    void record(long run) {
        tasks = Math.min(tasks + 1, MEMORY);
        meanLog += (Math.log((double) run) - meanLog) / tasks;
    }

    /** For a pool that never has slots to spare: the curve has shown that this point is below the knee. */
    void set(Estimate flat) {
        meanLog = flat.mean();
        tasks = Math.max(tasks, 2 * LEAST_TASKS);
    }

    void clear() {
        tasks = 0;
    }

    boolean isMetBy(Estimate seen) {
        return tasks >= LEAST_TASKS && seen.mean() < meanLog + MARGIN;
    }
}
