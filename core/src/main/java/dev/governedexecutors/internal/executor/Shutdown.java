package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.logging.Figures;
import dev.governedexecutors.internal.logging.Log;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The ways to stop a pool, and to wait until it has stopped. */
class Shutdown {
    /** How long a caller that stops the pool waits for its interrupts to arrive. One that blocks takes longer. */
    private static final long FOR_INTERRUPTS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Limiter limiter;

    Shutdown(Engine engine) {
        this.engine = engine;
        this.limiter = engine.limiter();
    }

    /** As in the JDK's pools, an interrupt matters only to a caller that would have to wait. */
    static boolean await(CountDownLatch latch, long nanos) throws InterruptedException {
        return latch.getCount() == 0 || (nanos > 0 && latch.await(Math.min(nanos, Ticker.NEVER), NANOSECONDS));
    }

    final boolean hasBegun() {
        State state = limiter.state();
        return state == State.SHUTTING_DOWN || state == State.TERMINATED;
    }

    final boolean isComplete() {
        return limiter.state() == State.TERMINATED && engine.threads().isTerminated();
    }

    /** Drops what waits, and interrupts the holders of those slots. Returns what it dropped, with nothing for a call. */
    final List<Optional<Runnable>> stopNow(State next, Predicate<Slot> interrupted) {
        List<Optional<Runnable>> unstarted = limiter.stopNow(
                next,
                interrupted,
                ticket -> ticket.isCall() ? Optional.empty() : Optional.of(((Task) ticket).asUnstarted()));
        BoundedExecutor interrupts = limiter.background().interrupts();
        if (next == State.SHUTTING_DOWN && limiter.settings().kind() == PoolKind.FORK_JOIN) {
            interrupts.execute(engine.threads()::shutdownNow);
        }
        interrupts.awaitIdle(FOR_INTERRUPTS);
        return unstarted;
    }

    void shutdown() {
        limiter.shutdown();
    }

    List<Runnable> shutdownNow() {
        return stopNow(State.SHUTTING_DOWN, slot -> true).stream()
                .flatMap(Optional::stream)
                .collect(Collectors.toList());
    }

    boolean shutdown(long nanos) {
        shutdown();
        boolean interrupted = false;
        try {
            if (awaitTermination(nanos)) {
                return true;
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        int running = SnapshotFactory.running(limiter, Integer.MAX_VALUE).size();
        int dropped = stopNow(State.SHUTTING_DOWN, slot -> true).size();
        if (dropped + running > 0) {
            Log.write(log -> log.error(
                    "Pool '{}' did not drain within {}: {} tasks never started, and {} were still running.",
                    limiter.settings().name(),
                    Figures.time(nanos),
                    dropped,
                    running));
        }
        try {
            awaitTermination(SECONDS.toNanos(1));
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return isComplete();
    }

    void close() {
        shutdown();
        boolean interrupted = false;
        boolean terminated = false;
        while (!terminated) {
            try {
                terminated = awaitTermination(Ticker.NEVER);
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    boolean awaitTermination(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        boolean terminated = await(limiter.whenTerminated(), nanos)
                && engine.threads().awaitTermination(nanos - (System.nanoTime() - start));
        if (terminated) {
            engine.failures().flush();
        }
        return terminated;
    }
}
