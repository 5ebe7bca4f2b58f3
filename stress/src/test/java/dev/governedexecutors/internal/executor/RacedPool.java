package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolBuilder;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.spi.PoolHost;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * A pool of one slot whose first worker runs on an actor's thread, since a thread takes far longer to start than a race
 * lasts. Later workers get threads of their own. The first worker already has one task, after which the race begins.
 */
final class RacedPool {
    private static final int PATIENCE_SECONDS = 10;

    final ManualTimer clock;
    final Pool pool;

    private Runnable first;
    private volatile boolean working;

    RacedPool(Duration tick, UnaryOperator<PoolBuilder> settings) {
        clock = new ManualTimer(tick);
        PoolBuilder builder = GovernedExecutor.builder("raced").maxSize(1).queueCapacity(4);
        pool = Pools.start(settings.apply(builder).settings(), this::launch, new PoolHost() {}, clock);
        pool.execute(() -> {
            working = true;
            dawdle();
        });
    }

    private void launch(Runnable worker, Runnable abandon) {
        if (first == null) {
            first = worker;
        } else {
            Thread thread = new Thread(worker);
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Lives the first worker's whole life. */
    void work() {
        first.run();
    }

    /** Returns at about the time that the first task ends. */
    @SuppressWarnings("ThreadPriorityCheck") // To wake from a park would take longer than the race.
    void meetWorker() {
        while (!working) {
            Thread.yield();
        }
        dawdle();
    }

    /** Spreads the actors' steps against each other, over several scales of time. */
    static void dawdle() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int spins = random.nextInt(1 << random.nextInt(12)); spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }

    /** Submits a task, and says what became of it with no further call to the pool. */
    String submitAndWait() {
        CountDownLatch ran = new CountDownLatch(1);
        if (!pool.tryExecute(ran::countDown)) {
            return "refused";
        }
        try {
            return ran.await(PATIENCE_SECONDS, SECONDS) ? "ran" : "stranded";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Shuts the pool down, and returns its last counts, which must add up. */
    PoolSnapshot.Tasks finish() {
        if (!pool.shutdown(Duration.ofSeconds(PATIENCE_SECONDS))) {
            throw new AssertionError("The pool did not terminate: " + pool.snapshot());
        }
        return addingUp(pool.snapshot());
    }

    static PoolSnapshot.Tasks addingUp(PoolSnapshot now) {
        PoolSnapshot.Tasks tasks = now.tasks();
        long ended = tasks.succeeded() + tasks.failed() + tasks.timedOut() + tasks.cancelled() + tasks.callerRan();
        long held = (long) now.active() + now.queued() - now.lingering();
        if (tasks.submitted() != ended + tasks.rejected() + tasks.dropped() + held) {
            throw new AssertionError("The counts do not add up: " + now);
        }
        return tasks;
    }
}
