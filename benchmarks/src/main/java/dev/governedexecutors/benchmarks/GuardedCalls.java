package dev.governedexecutors.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What it costs to make a call under a limit. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class GuardedCalls extends Measured {
    private static final int WAITERS = 1_000;
    private static final int CALLS_EACH = 50;

    @Param
    public Guard guard;

    private Executor limited;

    @Setup
    public void start(BenchmarkParams params) {
        limited = guard.start(params.getBenchmark().endsWith("waiting") ? 8 : 64);
    }

    @Benchmark
    public void oneCaller() {
        limited.execute(() -> {});
    }

    @Benchmark
    @Threads(8)
    public void eightCallers() {
        limited.execute(() -> {});
    }

    /** Needs Java 21. */
    @Benchmark
    @OperationsPerInvocation(WAITERS * CALLS_EACH)
    @SuppressWarnings("ThreadPriorityCheck") // Each call gives up its carrier once, as a blocking one would.
    public void waiting() throws Exception {
        ExecutorService virtual = VirtualThreads.newExecutor();
        List<Future<?>> callers = new ArrayList<>();
        for (int i = 0; i < WAITERS; i++) {
            callers.add(virtual.submit(() -> {
                for (int call = 0; call < CALLS_EACH; call++) {
                    limited.execute(Thread::yield);
                }
            }));
        }
        for (Future<?> caller : callers) {
            caller.get();
        }
        virtual.shutdown();
    }
}
