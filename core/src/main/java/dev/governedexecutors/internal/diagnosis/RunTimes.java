package dev.governedexecutors.internal.diagnosis;

/**
 * Sums over finished tasks, in nanoseconds. A task's time includes the stages that its thread ran afterwards. Each also
 * counts by its <em>grade</em>, sixteen times the binary logarithm of that time, so that a few long tasks do not pass for a
 * general slowdown.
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
