package dev.governedexecutors.internal.executor;

import java.util.ArrayList;
import java.util.List;

/** What the engine calls when an {@link InstrumentedEngine} has loaded it. All of it is for one thread. */
public final class Probe {
    private static final List<Throwable> injected = new ArrayList<>();
    private static long allocations;
    private static long firstFailure = Long.MAX_VALUE;
    private static long lastFailure;
    private static int locksHeld;
    private static long steps;
    private static long mostSteps;

    private Probe() {}

    /** Counts from zero, and has that many allocations in a row fail, from that one on. */
    public static void reset(long first, int inARow) {
        allocations = 0;
        injected.clear();
        firstFailure = first;
        lastFailure = first + inARow - 1;
        locksHeld = 0;
        mostSteps = 0;
    }

    public static void stopFailing() {
        lastFailure = -1;
    }

    public static long allocations() {
        return allocations;
    }

    /** Where the failures since the reset were. */
    public static List<Throwable> injected() {
        return injected;
    }

    public static int locksHeld() {
        return locksHeld;
    }

    /** The most calls and loop turns in any one hold of a lock. */
    public static long mostSteps() {
        return mostSteps;
    }

    public static void allocate() {
        if (++allocations >= firstFailure && allocations <= lastFailure && !isInTheJdksCompletion()) {
            OutOfMemoryError error = new OutOfMemoryError("injected at allocation " + allocations);
            injected.add(error);
            throw error;
        }
    }

    /** If the JDK runs out of memory while it fails a dependent stage, it loses that stage, whoever's future it is. */
    private static boolean isInTheJdksCompletion() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("postComplete")));
    }

    public static void step() {
        steps++;
    }

    public static boolean locked(boolean taken) {
        if (taken && locksHeld++ == 0) {
            steps = 0;
        }
        return taken;
    }

    public static void unlocked() {
        locksHeld--;
        mostSteps = Math.max(mostSteps, steps);
    }
}
