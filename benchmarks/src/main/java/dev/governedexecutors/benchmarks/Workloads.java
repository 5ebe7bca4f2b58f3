package dev.governedexecutors.benchmarks;

import static dev.governedexecutors.benchmarks.Table.figure;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** The workloads suite: virtual threads, keys and tenants.  */
final class Workloads {
    private static final String OURS = "Governed Executors";
    private static final int ROUNDS = 3;

    private Workloads() {}

    static String run() throws Exception {
        return String.join("\n", virtual(), keyed(), tenants());
    }

    private static String virtual() throws Exception {
        if (Runtime.version().feature() < 21) {
            return "Virtual threads were not measured: they need Java 21.\n";
        }
        Map<String, Sleepers.Result> best = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            best.merge(OURS, Sleepers.governed(), Sleepers.Result::merge);
            best.merge("Bare, `Semaphore` taken in the task", Sleepers.bare(false), Sleepers.Result::merge);
            best.merge("Bare, `Semaphore` blocks the submitter", Sleepers.bare(true), Sleepers.Result::merge);
        }
        double ours = best.values().iterator().next().millis();
        Table table = new Table(List.of("Executor", "Most at once", "Best time, ms", "Our time ÷ this"));
        best.forEach((name, result) -> table.add(List.of(
                name, figure(result.peak(), 0), figure(result.millis(), 0), figure(ours / result.millis(), 2))));
        return String.format(
                Locale.ROOT,
                "%,d tasks that sleep %d ms on virtual threads, at most %,d at once; %d alternating rounds:\n\n%s",
                Sleepers.TASKS,
                Sleepers.SLEEP_MILLIS,
                Sleepers.LIMIT,
                ROUNDS,
                table.markdown());
    }

    private static String keyed() throws RunnerException {
        Map<Keyed.Ordering, Jmh.Score> scores =
                new Jmh(Keyed.class, "burst").over("contender", List.of(Keyed.Ordering.values()));
        double ours = scores.getOrDefault(Keyed.Ordering.GOVERNED, Jmh.Score.of(Double.NaN))
                .median();
        Table table = new Table(List.of("Executor", "Million tasks a second", "Ours ÷ this"));
        scores.forEach((contender, score) ->
                table.add(List.of(contender.label, score.text(2), figure(ours / score.median(), 2))));
        return String.format(
                Locale.ROOT,
                "Empty tasks over %,d keys, in bursts of %,d on %d threads with a queue of %,d:\n\n%s",
                Keyed.KEYS,
                Keyed.TASKS,
                Keyed.THREADS,
                Keyed.BOUND,
                table.markdown());
    }

    private static String tenants() {
        new NoisyTenant().run(Duration.ofMillis(500));
        NoisyTenant measured = new NoisyTenant();
        measured.run(Duration.ofSeconds(4));
        Table table = new Table(List.of("Tenant", "Offered", "Refused", "p99 wait, in task times"));
        for (NoisyTenant.Tenant tenant : List.of(measured.quiet, measured.flooding)) {
            table.add(List.of(
                    tenant.name,
                    figure(tenant.offered, 0),
                    figure(tenant.refused, 0),
                    figure(tenant.p99WaitInTaskTimes(), 2)));
        }
        return String.format(
                Locale.ROOT,
                "Two tenants with %d ms tasks on %d threads, a queue of %d and a `tenant-share` of %.0f%%:\n\n%s",
                NoisyTenant.TASK_MILLIS,
                NoisyTenant.THREADS,
                NoisyTenant.BOUND,
                NoisyTenant.SHARE * 100,
                table.markdown());
    }
}
