package dev.governedexecutors.benchmarks;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** What it costs to be refused by a full pool. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Refusing extends Measured {
    private static final int PLACES = 16;

    @Param
    public Contender contender;

    private final Semaphore released = new Semaphore(0);
    private Subject subject;

    @Setup
    public void fill() throws Exception {
        subject = contender.start(2, PLACES);
        subject.fill(2, PLACES, released);
    }

    @TearDown
    public void stop() {
        released.release(2 + PLACES);
        subject.close();
    }

    @Benchmark
    public RuntimeException thrown() {
        try {
            subject.pool().execute(() -> {});
        } catch (RuntimeException refusal) {
            return refusal;
        }
        throw new IllegalStateException("The pool was not full.");
    }

    @Benchmark
    public void tryExecute() {
        if (((GovernedExecutor) subject.pool()).tryExecute(() -> {})) {
            throw new IllegalStateException("The pool was not full.");
        }
    }
}
