package dev.governedexecutors.engine.diagnosis;

/**
 * A pool at one of its looks at itself. Counts and totals run from the pool's start, so only differences mean anything.
 * Times are in nanoseconds, and long-lived tasks are left out.
 *
 * @param turnedAway tasks rejected, evicted or expired for want of room or time
 * @param fullByDesign whether the policy makes a full queue the normal state of a batch
 * @param quiet how long work has waited with nothing finishing
 * @param watchedBusy time that a subset of the workers spent in tasks
 * @param watchedCpu the CPU time of the same workers; it stands still where the JVM cannot tell
 * @param processCpu the CPU time of the whole process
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
        long watchedBusy,
        long watchedCpu,
        long processCpu,
        int cpus) {

    /**
     * Sums over finished tasks. Each also counts by its <em>grade</em>, sixteen times the binary logarithm of its run
     * time, so that a few long tasks do not pass for a general slowdown.
     */
    public record RunTimes(long count, long total, long grades, long squaredGrades) {
        RunTimes since(RunTimes earlier) {
            return new RunTimes(
                    count - earlier.count,
                    total - earlier.total,
                    grades - earlier.grades,
                    squaredGrades - earlier.squaredGrades);
        }

        double mean() {
            return count == 0 ? 0 : (double) total / (double) count;
        }

        double grade() {
            return (double) grades / (double) count;
        }
    }
}
