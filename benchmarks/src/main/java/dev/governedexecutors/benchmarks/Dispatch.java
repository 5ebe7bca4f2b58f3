package dev.governedexecutors.benchmarks;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What it costs to get an empty task through a pool. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Dispatch extends Measured {
    private static final int FAN = 8;

    @Param
    public Contender contender;

    private Subject subject;
    private Executor submit;

    @Setup
    @SuppressWarnings("FutureReturnValueIgnored") // The batch's latch does the waiting, as it does for execute.
    public void start(BenchmarkParams params) throws Exception {
        subject = contender.start(params.getThreads() == 1 ? 2 : 32, BOUND);
        submit = subject.pool()::submit;
    }

    @TearDown
    public void stop() {
        subject.close();
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void execute1to2() throws InterruptedException {
        Batch.run(subject.pool(), BURST);
    }

    @Benchmark
    @Threads(4)
    @OperationsPerInvocation(BURST)
    public void execute4to32() throws InterruptedException {
        Batch.run(subject.pool(), BURST);
    }

    @Benchmark
    @OperationsPerInvocation(BURST)
    public void submit1to2() throws InterruptedException {
        Batch.run(submit, BURST);
    }

    @Benchmark
    @Threads(4)
    @OperationsPerInvocation(BURST)
    public void submit4to32() throws InterruptedException {
        Batch.run(submit, BURST);
    }

    @Benchmark
    @Threads(8)
    @OperationsPerInvocation(FAN)
    public void fanOut() throws InterruptedException {
        Batch.run(subject.pool(), FAN);
    }

    @Benchmark
    public int roundTrip() throws InterruptedException, ExecutionException {
        return subject.pool().submit(() -> 1).get();
    }
}
