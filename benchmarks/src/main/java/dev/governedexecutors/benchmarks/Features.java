package dev.governedexecutors.benchmarks;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Bursts through each {@link Feature}, at sizes that the other benchmarks do not use. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Features extends Measured {
    private static final int TASKS = 2_500;

    @Param
    public Feature feature;

    /** Threads, and the JMH tokens that each task burns. */
    @Param({"3:0", "11:2000"})
    public String shape;

    private GovernedExecutor pool;
    private Executor executor;
    private int tokens;

    @Setup
    public void start() {
        String[] sizes = shape.split(":", -1);
        tokens = Integer.parseInt(sizes[1]);
        pool = feature.configure(GovernedExecutor.builder("bench")
                        .maxSize(Integer.parseInt(sizes[0]))
                        .queueCapacity(3 * TASKS))
                .build();
        executor = feature.use(pool);
    }

    @TearDown
    public void stop() {
        pool.close();
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void burst() throws InterruptedException {
        if (!feature.losesTasks()) {
            Batch.run(executor, TASKS, tokens);
            return;
        }
        for (int i = 0; i < TASKS; i++) {
            executor.execute(() -> Blackhole.consumeCPU(tokens));
        }
        pool.awaitIdle(Duration.ofMinutes(1));
    }
}
