package dev.governedexecutors.engine;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;

/** Adds up the CPU time and the busy time of some workers, so that no task has to read a CPU clock. */
final class CpuMeter {
    private long busyTime;
    private long cpuTime;

    /** A worker, and all the time that it had spent in tasks. */
    record Reading(Worker worker, long busyTime) {}

    /** Loaded on a courier at the first look, and not while the application starts. */
    private static final class Jvm {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
        static final OperatingSystemMXBean SYSTEM = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    }

    static long processTime() {
        return Jvm.SYSTEM.getProcessCpuTime();
    }

    @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
    void read(List<Reading> readings) {
        for (Reading reading : readings) {
            Worker worker = reading.worker();
            // Negative for a virtual thread, or one that has ended.
            long cpu = Jvm.THREADS.getThreadCpuTime(worker.thread().getId());
            if (cpu >= 0 && worker.cpuSeen >= 0) {
                busyTime += reading.busyTime() - worker.busySeen;
                cpuTime += cpu - worker.cpuSeen;
            }
            worker.busySeen = reading.busyTime();
            worker.cpuSeen = cpu;
        }
    }

    long busyTime() {
        return busyTime;
    }

    long cpuTime() {
        return cpuTime;
    }
}
