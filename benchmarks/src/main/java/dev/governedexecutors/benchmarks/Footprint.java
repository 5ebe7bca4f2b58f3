package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;

import com.sun.management.ThreadMXBean;
import dev.governedexecutors.GovernedExecutor;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Memory: for each task, and for an idle pool. */
final class Footprint {
    private static final int POOLS = 500;

    private Footprint() {}

    static String run() throws Exception {
        return "An `execute` on the bean, with no context to carry, allocates " + figure(bytesPerTask(), 1)
                + " bytes, on all threads together. A pool with a `queue-capacity` of 10,000,000 that has run tasks and is idle"
                + " holds " + figure(bytesPerIdlePool() / 1_024, 1) + " KB of heap.\n";
    }

    private static double bytesPerTask() throws Exception {
        try (Subject subject = Contender.GOVERNED.start(2, Measured.BOUND)) {
            GovernedExecutor pool = (GovernedExecutor) subject.pool();
            int bursts = 2_000;
            long before = 0;
            for (int burst = -bursts; burst < bursts; burst++) {
                before = burst == 0 ? allocated() : before;
                for (int i = 0; i < Measured.BOUND; i++) {
                    pool.execute(() -> {});
                }
                pool.awaitIdle(Duration.ofMinutes(1));
            }
            return (double) (allocated() - before) / bursts / Measured.BOUND;
        }
    }

    private static long allocated() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }

    private static double bytesPerIdlePool() throws InterruptedException {
        List<GovernedExecutor> pools = new ArrayList<>();
        long before = heapInUse();
        for (int i = 0; i < POOLS; i++) {
            GovernedExecutor pool = GovernedExecutor.builder("idle")
                    .maxSize(1)
                    .queueCapacity(10_000_000)
                    .build();
            Batch.run(pool, 1_000);
            pools.add(pool);
        }
        // Until each has taken its last look at itself.
        Thread.sleep(2_500);
        long held = heapInUse() - before;
        pools.forEach(GovernedExecutor::close);
        return (double) held / POOLS;
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
