package dev.governedexecutors.internal.diagnosis;

import dev.governedexecutors.internal.concurrent.Ticker;

/**
 * A pool at one moment. Counts and totals run from the pool's start, so only differences mean anything. Times are in
 * nanoseconds.
 *
 * @param quiet how long work has waited with nothing finishing
 */
public record Sample(long at, Load load, Bounds bounds, Counts counts, long quiet, RunTimes runs, Cpu cpu) {

    /**
     * The work that the pool holds.
     *
     * @param running the active tasks that are not long-lived
     * @param peak the most that have run at once since the last sample
     * @param busyKeys how many keys have tasks waiting behind one of their own
     */
    public record Load(int active, int running, int peak, int queued, int busyKeys) {}

    /**
     * What holds the work back.
     *
     * @param fullByDesign whether a full queue is the normal state of this pool's work, as in a batch
     */
    public record Bounds(int limit, int maxSize, int capacity, long maxWait, boolean fullByDesign) {
        public static Bounds of(int limit, boolean fullByDesign) {
            return new Bounds(limit, limit, 0, Ticker.NEVER, fullByDesign);
        }
    }

    /**
     * What came of the work.
     *
     * @param turnedAway rejected, evicted or expired for want of room or time, unless the policy is to evict
     * @param foundFull those that were rejected for want of room
     */
    public record Counts(long submitted, long turnedAway, long foundFull, long succeeded, long failed, long timedOut) {
        public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

        Counts since(Counts earlier) {
            return new Counts(
                    submitted - earlier.submitted,
                    turnedAway - earlier.turnedAway,
                    foundFull - earlier.foundFull,
                    succeeded - earlier.succeeded,
                    failed - earlier.failed,
                    timedOut - earlier.timedOut);
        }
    }

    /**
     * The use of the CPUs.
     *
     * @param watchedBusy time that a subset of the workers spent in tasks
     * @param watched the CPU time of the same workers; it stands still where the JVM cannot tell
     * @param process the CPU time of the whole process
     * @param looks how often a busy thread's state has been looked at
     * @param computing how many of those looks found it on a CPU, or waiting for one
     */
    public record Cpu(long watchedBusy, long watched, long process, int count, long looks, long computing) {
        public static final Cpu UNKNOWN = new Cpu(0, 0, 0, 1, 0, 0);
    }

    /** A pool that has had no work. */
    public static Sample idle(long at, Cpu cpu) {
        return new Sample(
                at, new Load(0, 0, 0, 0, 0), Bounds.of(0, false), Counts.NONE, 0, new RunTimes(0, 0, 0, 0), cpu);
    }

    public Sample with(Cpu measured) {
        return new Sample(at, load, bounds, counts, quiet, runs, measured);
    }

    /** Whether the queue is at least nine tenths full. A queue with no bound is full as soon as anything waits in it. */
    boolean isFull() {
        return load.queued() > 0 && load.queued() >= 0.9 * bounds.capacity() && !bounds.fullByDesign();
    }

    /** Whether tasks wait for their keys while a good part of the slots is free. */
    boolean waitsForKeys() {
        return load.busyKeys() > 0 && bounds.limit() - load.active() >= Math.max(1, bounds.limit() / 4);
    }

    String fullness() {
        return load.active() + " of " + bounds.limit() + " running, " + load.queued() + " of " + bounds.capacity()
                + " queued";
    }
}
