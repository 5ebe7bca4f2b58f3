package dev.governedexecutors.internal.overload;

/** The run time below the knee, measured as a {@link Cohort}'s is. A limit at which tasks are that fast is not too high. */
final class Baseline {
    private static final int BLOCK = 32;

    /** A pool that is filling up has slots to spare as well, though it may be past the knee. It does not have them for long. */
    private static final int LEAST_TASKS_A_SLOT = 4;

    /** In blocks. */
    private static final int MEMORY = 16;

    /** In logarithms, so about a quarter. */
    private static final double MARGIN = 0.25;

    private final double[] logs = new double[BLOCK];
    private final int leastBlocks;
    private int tasks;
    private double meanLog;
    private int blocks;

    Baseline(int slots) {
        leastBlocks = Math.min(MEMORY, 1 + slots / (BLOCK / LEAST_TASKS_A_SLOT));
    }

    /** A task has run while the pool had slots to spare. */
    void record(long run) {
        logs[tasks++] = Math.log((double) run);
        if (tasks == BLOCK) {
            tasks = 0;
            blocks = Math.min(blocks + 1, MEMORY);
            meanLog += (TrimmedMean.of(logs) - meanLog) / blocks;
        }
    }

    /** For a pool that never has slots to spare: the curve has shown that this point is below the knee. */
    void set(Estimate flat) {
        meanLog = flat.mean();
        blocks = Math.max(blocks, leastBlocks + 1);
    }

    void clear() {
        tasks = 0;
        blocks = 0;
    }

    boolean isMetBy(Estimate seen) {
        return blocks >= leastBlocks && seen.mean() < meanLog + MARGIN;
    }
}
