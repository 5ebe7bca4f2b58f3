package dev.governedexecutors.benchmarks;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What the JMH benchmarks have in common. Scores are operations a microsecond, which is millions a second. */
@State(Scope.Benchmark)
@OutputTimeUnit(MICROSECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = MILLISECONDS)
@Measurement(iterations = 5, time = 250, timeUnit = MILLISECONDS)
@Fork(1)
public abstract class Measured {
    static final int BOUND = 4_096;
    static final int BURST = 1_000;
}
