package dev.governedexecutors.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.governedexecutors.benchmarks.Jmh.Score;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/** The CPU that all Java threads use at one empty task every 150 µs, where spinning would show. */
final class Trickle {
    private static final long GAP = 150_000;
    private static final int TASKS = 2_000;
    private static final int ROUNDS = 11;

    private Trickle() {}

    /** Percent of a core. The contenders take turns, so that all meet the same machine. */
    static Map<Contender, Score> measure(List<Contender> contenders) throws Exception {
        Map<Contender, Subject> subjects = new LinkedHashMap<>();
        Map<Contender, double[]> loads = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            Subject subject = contender.start(2, Measured.BOUND);
            subjects.put(contender, subject);
            for (int i = 0; i < 30_000; i++) {
                Batch.run(subject.pool(), 1);
            }
        }
        // The first round gives the compiler time to finish, and is overwritten.
        for (int round = -1; round < ROUNDS; round++) {
            for (Map.Entry<Contender, Subject> entry : subjects.entrySet()) {
                double load = load(entry.getValue().pool());
                loads.computeIfAbsent(entry.getKey(), unused -> new double[ROUNDS])[Math.max(0, round)] = load;
            }
        }
        subjects.values().forEach(Subject::close);
        Map<Contender, Score> scores = new LinkedHashMap<>();
        loads.forEach((contender, each) -> scores.put(contender, Score.of(each)));
        return scores;
    }

    private static double load(Executor pool) {
        long cpu = cpuTime();
        long start = System.nanoTime();
        for (int i = 1; i <= TASKS; i++) {
            pool.execute(() -> {});
            for (long left; (left = start + i * GAP - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(left);
            }
        }
        return 100.0 * (double) (cpuTime() - cpu) / (double) (System.nanoTime() - start);
    }

    /** The process's own clock moves in steps of 10 ms, which is too coarse. */
    private static long cpuTime() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return Arrays.stream(threads.getThreadCpuTime(threads.getAllThreadIds()))
                .filter(time -> time > 0)
                .sum();
    }
}
