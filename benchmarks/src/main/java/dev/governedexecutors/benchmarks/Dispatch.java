package dev.governedexecutors.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What it costs to get an empty task through a pool. Scores are tasks a microsecond. */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Dispatch {
    private static final int BOUND = 4_096;
    private static final int BURST = 1_000;

    @Param
    public Contender contender;

    private Subject subject;

    @Setup
    public void start(BenchmarkParams params) throws Exception {
        subject = contender.start(params.getThreads() == 1 ? 2 : 32, BOUND);
    }

    @TearDown
    public void stop() {
        subject.close();
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void burst1to2() throws InterruptedException {
        Batch.run(subject.pool(), BURST);
    }

    @Benchmark
    @Threads(4)
    @OperationsPerInvocation(BURST)
    public void burst4to32() throws InterruptedException {
        Batch.run(subject.pool(), BURST);
    }
}
