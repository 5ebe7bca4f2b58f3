package dev.governedexecutors.engine;

/**
 * What a view says about its tasks.
 *
 * @param deadline nanoseconds from submission, or {@link Timekeeper#NEVER}
 */
record Route(long deadline) {
    static final Route PLAIN = new Route(Timekeeper.NEVER);

    Route withDeadline(long nanos) {
        return new Route(Math.min(deadline, nanos));
    }

    boolean isPlain() {
        return deadline >= Timekeeper.NEVER;
    }
}
