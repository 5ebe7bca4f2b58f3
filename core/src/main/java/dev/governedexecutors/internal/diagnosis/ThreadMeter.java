package dev.governedexecutors.internal.diagnosis;

import java.util.Arrays;
import java.util.List;

/** What the JVM tells of a pool's threads. Simulations replace it. */
public interface ThreadMeter {

    /**
     * Adds a reading to the totals.
     *
     * @param workers threads that do nothing but the pool's tasks
     * @param busy threads that are running a task or a call
     */
    Sample.Cpu read(List<CpuMeter.Reading> workers, List<Thread> busy);

    /** Innermost frame first. */
    default List<StackTraceElement> stackOf(Thread thread) {
        return Arrays.asList(thread.getStackTrace());
    }
}
