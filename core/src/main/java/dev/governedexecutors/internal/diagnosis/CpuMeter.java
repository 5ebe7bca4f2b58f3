package dev.governedexecutors.internal.diagnosis;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Adds up the CPU time and the busy time of some threads, so that no task has to read a CPU clock. Not thread-safe. */
public final class CpuMeter implements ThreadMeter {
    /** A runtime made with jlink need not have this module. A thread's CPU time is then unknown. */
    private static final boolean HAS_MANAGEMENT =
            ModuleLayer.boot().findModule("java.management").isPresent();

    /** Reading the process's CPU time opens files, so pools share a reading for that long. */
    private static final long SHARED_FOR = TimeUnit.MILLISECONDS.toNanos(20);

    private static volatile ProcessReading process = new ProcessReading(System.nanoTime() - 2 * SHARED_FOR, 0);

    private long busyTime;
    private long cpuTime;
    private long looks;
    private long computing;

    private record ProcessReading(long at, long cpuTime) {}

    /** What a thread had used at the last reading. */
    public static final class Counters {
        private long busySeen;
        private long cpuSeen;

        /** A thread that is not new has a past, which the first reading leaves out. */
        public Counters(boolean newThread) {
            this.cpuSeen = newThread ? 0 : -1;
        }
    }

    /** A thread, and all the time that it has spent in tasks. */
    public record Reading(Thread thread, Counters counters, long busyTime) {}

    @Override
    @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
    public Sample.Cpu read(List<Reading> readings, List<Thread> busy) {
        for (Reading reading : readings) {
            Counters seen = reading.counters();
            // Negative for a virtual thread, or one that has ended.
            long cpu = HAS_MANAGEMENT
                    ? ManagementFactory.getThreadMXBean()
                            .getThreadCpuTime(reading.thread().getId())
                    : -1;
            if (cpu >= 0 && seen.cpuSeen >= 0) {
                busyTime += reading.busyTime() - seen.busySeen;
                cpuTime += cpu - seen.cpuSeen;
            }
            seen.busySeen = reading.busyTime();
            seen.cpuSeen = cpu;
        }
        for (Thread thread : HAS_MANAGEMENT ? busy : List.<Thread>of()) {
            looks++;
            computing += wantsCpu(thread) ? 1 : 0;
        }
        return new Sample.Cpu(
                busyTime, cpuTime, processTime(), Runtime.getRuntime().availableProcessors(), looks, computing);
    }

    /** A platform thread that reads a socket is runnable too, but in native code. A virtual one is parked then. */
    @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
    private static boolean wantsCpu(Thread thread) {
        if (thread.getState() != Thread.State.RUNNABLE) {
            return false;
        }
        ThreadInfo platform = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return platform == null || !platform.isInNative();
    }

    private static long processTime() {
        long now = System.nanoTime();
        ProcessReading last = process;
        if (now - last.at() > SHARED_FOR) {
            Duration used = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
            last = new ProcessReading(now, used.toNanos());
            process = last;
        }
        return last.cpuTime();
    }
}
