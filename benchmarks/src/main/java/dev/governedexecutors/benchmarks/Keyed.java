package dev.governedexecutors.benchmarks;

import dev.governedexecutors.PoolView;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.dromara.dynamictp.core.aware.AwareManager;
import org.dromara.dynamictp.core.executor.OrderedDtpExecutor;
import org.dromara.dynamictp.core.support.task.wrapper.TaskWrapper;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** What it costs to get an empty task through a pool in its key's order. Scores are tasks a microsecond. */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Keyed extends Measured {
    static final int KEYS = 1_000;
    static final int THREADS = 2;

    /** Several tasks a key, so that there is an order to keep. */
    static final int TASKS = 4 * KEYS;

    private final Object[] keys =
            IntStream.range(0, KEYS).mapToObj(key -> "key-" + key).toArray();

    /** The pools that have keys. */
    public enum Ordering {
        GOVERNED("Governed Executors, every task timed"),
        DYNAMIC_TP_TIMED("Dynamic TP ordered, every task timed"),
        /** It starts a stopwatch for each run through a thread's queue, but for none of the tasks in it. */
        DYNAMIC_TP_AS_SHIPPED("Dynamic TP ordered, as shipped: tasks not timed");

        final String label;

        Ordering(String label) {
            this.label = label;
        }
    }

    @Param
    public Ordering contender;

    private Subject subject;
    private BiConsumer<Runnable, Object> execute;

    @Setup
    public void start() {
        if (contender == Ordering.GOVERNED) {
            subject = Contender.governedBean(THREADS, BOUND);
            PoolView pool = (PoolView) subject.pool();
            execute = (task, key) -> pool.withKey(key).execute(task);
            return;
        }
        // It gives each thread a queue of this bound, so it has the more room.
        OrderedDtpExecutor pool =
                new OrderedDtpExecutor(THREADS, THREADS, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>(BOUND)) {
                    @Override
                    public Runnable getEnhancedTask(Runnable task, List<TaskWrapper> wrappers) {
                        Runnable enhanced = super.getEnhancedTask(task, wrappers);
                        if (contender == Ordering.DYNAMIC_TP_TIMED) {
                            // What its plain executor does for every task.
                            AwareManager.execute(this, enhanced);
                        }
                        return enhanced;
                    }
                };
        subject = Contender.dynamicTp(pool);
        execute = pool::execute;
    }

    /** Fails the run if a pool that is said to time every task does not. */
    @TearDown
    public void stop() throws InterruptedException {
        // Reading resets Dynamic TP's count.
        long unused = subject.timed().getAsLong();
        burst();
        long timed = subject.timed().getAsLong();
        subject.close();
        if (contender != Ordering.DYNAMIC_TP_AS_SHIPPED && timed < TASKS - THREADS) {
            throw new IllegalStateException(contender + " timed only " + timed + " of " + TASKS + " tasks.");
        }
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void burst() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(TASKS);
        for (int i = 0; i < TASKS; i++) {
            execute.accept(done::countDown, keys[i % KEYS]);
        }
        done.await();
    }
}
