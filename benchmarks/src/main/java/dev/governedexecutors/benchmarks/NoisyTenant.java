package dev.governedexecutors.benchmarks;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.Random;

/** One tenant floods a pool while another asks for little. Arrivals are Poisson and the loop is open. */
final class NoisyTenant {
    static final int THREADS = 8;
    static final int BOUND = 200;
    static final int TASK_MILLIS = 20;
    static final double SHARE = 0.25;

    /** As multiples of the pool's capacity. */
    private static final double FLOOD = 10;

    private static final double QUIET = 0.2;

    /** What one tenant met. */
    static final class Tenant {
        final String name;
        int offered;
        int refused;
        private final Samples waits = new Samples();

        Tenant(String name) {
            this.name = name;
        }

        double p99WaitInTaskTimes() {
            return waits.percentileMillis(99) / TASK_MILLIS;
        }
    }

    final Tenant quiet = new Tenant("Quiet, at 0.2x capacity");
    final Tenant flooding = new Tenant("Flooding, at 10x capacity");

    void run(Duration length) {
        Random random = new Random(1);
        long taskNanos = TASK_MILLIS * 1_000_000L;
        double meanGap = taskNanos / (THREADS * (FLOOD + QUIET));
        try (GovernedExecutor pool = GovernedExecutor.builder("tenants")
                .maxSize(THREADS)
                .queueCapacity(BOUND)
                .tenantShare(SHARE)
                .build()) {
            long origin = System.nanoTime();
            for (long due = 0; due < length.toNanos(); due += (long) (random.nextExponential() * meanGap)) {
                Tenant tenant = random.nextDouble(FLOOD + QUIET) < QUIET ? quiet : flooding;
                long arrival = origin + due;
                OpenLoop.sleepUntilNanoTime(arrival);
                boolean accepted = pool.withTenant(tenant.name).tryExecute(() -> {
                    long start = System.nanoTime();
                    tenant.waits.add(start - arrival);
                    OpenLoop.sleepUntilNanoTime(start + taskNanos);
                });
                tenant.offered++;
                tenant.refused += accepted ? 0 : 1;
            }
        }
    }
}
