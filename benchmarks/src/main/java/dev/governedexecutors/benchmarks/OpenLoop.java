package dev.governedexecutors.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One run of a scenario. Every pool gets each arrival when it is due, whatever became of the earlier ones. */
final class OpenLoop {
    private final Scenario scenario;
    private final long window;
    private final long end;
    private final Samples lateness = new Samples();
    private final Samples oversleep = new Samples();
    private volatile long origin;

    /** The scores, and how well the harness itself kept up: cores in use, and delays in milliseconds. */
    record Result(Map<OverloadContender, Tally.Score> scores, double cores, double latenessP99, double oversleepP50) {}

    /** It warms up for one window, and measures the next. */
    OpenLoop(Scenario scenario, Duration window) {
        this.scenario = scenario;
        this.window = window.toNanos();
        this.end = 2 * this.window;
    }

    Result run(List<OverloadContender> contenders) throws Exception {
        long[] arrivals = scenario.arrivals(end);
        List<Lane> lanes = new ArrayList<>();
        double cores;
        try {
            for (OverloadContender contender : contenders) {
                lanes.add(new Lane(contender));
            }
            origin = System.nanoTime();
            offer(Arrays.stream(arrivals).filter(due -> due < window).toArray(), lanes);
            long cpuBefore = cpuNanos();
            offer(Arrays.stream(arrivals).filter(due -> due >= window).toArray(), lanes);
            sleepUntil(end);
            cores = (double) (cpuNanos() - cpuBefore) / window;
        } finally {
            lanes.forEach(lane -> lane.subject.close());
        }
        double best = scenario.bestPossible(
                Arrays.stream(arrivals).filter(due -> due >= window).count(), window);
        Map<OverloadContender, Tally.Score> scores = new LinkedHashMap<>();
        lanes.forEach(lane -> scores.put(lane.contender, lane.tally.score(best)));
        return new Result(scores, cores, lateness.percentileMillis(99), oversleep.percentileMillis(50));
    }

    private void offer(long[] arrivals, List<Lane> lanes) {
        for (int i = 0; i < arrivals.length; i++) {
            long due = arrivals[i];
            sleepUntil(due);
            // The pools take turns at being first.
            for (int turn = 0; turn < lanes.size(); turn++) {
                Lane lane = lanes.get((i + turn) % lanes.size());
                lane.subject.pool().execute(() -> lane.call(due));
            }
            if (due >= window) {
                lateness.add(now() - due);
            }
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void sleepUntil(long time) {
        sleepUntilNanoTime(origin + time);
    }

    /** Parks, because {@code Thread.sleep} rounds to milliseconds on Java 17. */
    static void sleepUntilNanoTime(long time) {
        for (long left = time - System.nanoTime();
                left > 0 && !Thread.currentThread().isInterrupted();
                left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    /** A pool, with a dependency of its own. */
    private final class Lane {
        final OverloadContender contender;
        final Tally tally = new Tally(window, end);
        final Subject subject;
        private final AtomicInteger calls = new AtomicInteger();

        Lane(OverloadContender contender) throws Exception {
            this.contender = contender;
            this.subject = contender.start(() -> tally.refused(now()));
        }

        void call(long intendedArrival) {
            long reply = now() + scenario.latencyNanos(calls.incrementAndGet());
            // Nothing counts after the end, so a backlog drains at once.
            sleepUntil(Math.min(reply, end));
            calls.decrementAndGet();
            long finish = now();
            tally.finished(intendedArrival, finish);
            if (reply >= window && reply < end) {
                oversleep.add(finish - reply);
            }
        }
    }
}
