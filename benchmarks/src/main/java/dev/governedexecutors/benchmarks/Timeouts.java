package dev.governedexecutors.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolKind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.RunnerException;

/** A timeout that is scheduled and then cancelled, as most are. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Timeouts extends Measured {
    public enum Scheduler {
        GOVERNED,
        JDK
    }

    @Param
    public Scheduler scheduler;

    /** How many other schedules wait. */
    @Param({"0", "7000"})
    public int waiting;

    private ScheduledExecutorService timeouts;

    @Setup
    @SuppressWarnings("FutureReturnValueIgnored") // They never fall due.
    public void start() {
        if (scheduler == Scheduler.GOVERNED) {
            timeouts = (ScheduledExecutorService)
                    GovernedExecutor.builder("bench").kind(PoolKind.SCHEDULED).build();
        } else {
            ScheduledThreadPoolExecutor jdk = new ScheduledThreadPoolExecutor(8);
            jdk.setRemoveOnCancelPolicy(true);
            timeouts = jdk;
        }
        for (int i = 0; i < waiting; i++) {
            timeouts.schedule(() -> {}, delay(), TimeUnit.SECONDS);
        }
    }

    static String table() throws RunnerException {
        Table table =
                new Table(List.of("Schedule and cancel, ns", "Governed", "The JDK's scheduler", "Ours ÷ the JDK's"));
        for (int waiting : new int[] {0, 7_000}) {
            Map<Scheduler, Jmh.Score> rates = new Jmh(Timeouts.class, "scheduleThenCancel")
                    .with("waiting", Integer.toString(waiting))
                    .over("scheduler", List.of(Scheduler.values()));
            Jmh.Score ours = requireNonNull(rates.get(Scheduler.GOVERNED)).asTime(1_000);
            Jmh.Score jdks = requireNonNull(rates.get(Scheduler.JDK)).asTime(1_000);
            table.add(List.of(
                    Table.figure(waiting, 0) + " others waiting",
                    ours.text(0),
                    jdks.text(0),
                    Table.figure(ours.median() / jdks.median(), 1) + "x"));
        }
        return table.markdown();
    }

    private static int delay() {
        return ThreadLocalRandom.current().nextInt(600, 1_200);
    }

    @TearDown
    public void stop() {
        timeouts.shutdownNow();
    }

    @Benchmark
    public boolean scheduleThenCancel() {
        return timeouts.schedule(() -> {}, delay(), TimeUnit.SECONDS).cancel(false);
    }
}
