package dev.governedexecutors.internal.diagnosis;

/**
 * A pool at one moment. Counts and totals run from the pool's start, so only differences mean anything. Times are in
 * nanoseconds, and long-lived tasks are left out.
 *
 * @param turnedAway tasks rejected, evicted or expired for want of room or time
 * @param fullByDesign whether the policy makes a full queue the normal state of a batch
 * @param quiet how long work has waited with nothing finishing
 */
public record Sample(
        long at,
        int active,
        int limit,
        int queued,
        int capacity,
        long submitted,
        long turnedAway,
        boolean fullByDesign,
        long quiet,
        RunTimes runs,
        Cpu cpu) {

    /**
     * The use of the CPUs.
     *
     * @param watchedBusy time that a subset of the workers spent in tasks
     * @param watched the CPU time of the same workers; it stands still where the JVM cannot tell
     * @param process the CPU time of the whole process
     */
    public record Cpu(long watchedBusy, long watched, long process, int count) {
        public static final Cpu UNKNOWN = new Cpu(0, 0, 0, 1);
    }

    /** A pool that has had no work. */
    public static Sample idle(long at, Cpu cpu) {
        return new Sample(at, 0, 0, 0, 0, 0, 0, false, 0, new RunTimes(0, 0, 0, 0), cpu);
    }

    public Sample with(Cpu measured) {
        return new Sample(
                at, active, limit, queued, capacity, submitted, turnedAway, fullByDesign, quiet, runs, measured);
    }
}
