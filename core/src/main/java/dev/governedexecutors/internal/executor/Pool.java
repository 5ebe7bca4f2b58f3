package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.internal.concurrent.BoundedExecutor;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.logging.Figures;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.TimingListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An {@link Engine} as a {@link GovernedExecutor}. */
class Pool extends Submitter implements GovernedExecutor {
    /** How long a caller that stops the pool waits for its interrupts to arrive. One that blocks takes longer. */
    private static final long FOR_INTERRUPTS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Limiter limiter;
    private final Reconfigurer reconfigurer;

    Pool(Engine engine, PoolHost host) {
        super(engine.partsForViews(host), TaskOptions.NONE);
        this.engine = engine;
        this.limiter = engine.limiter();
        this.reconfigurer = new Reconfigurer(limiter, host);
    }

    final Engine engine() {
        return engine;
    }

    @Override
    public String name() {
        return settings().name();
    }

    @Override
    public PoolSettings settings() {
        return limiter.settings().source();
    }

    @Override
    public void reconfigure(Consumer<SettingsBuilder<?>> change) {
        reconfigurer.reconfigure(change);
    }

    @Override
    public CompletionStage<Void> termination() {
        return engine.termination();
    }

    @Override
    public PoolSnapshot snapshot() {
        return SnapshotFactory.snapshot(engine.context(), engine.threads());
    }

    @Override
    public List<PoolSnapshot.Running> running(int limit) {
        return SnapshotFactory.running(limiter, limit);
    }

    @Override
    public void addTimingListener(TimingListener listener) {
        engine.invoker().addListener(listener);
    }

    @Override
    public boolean awaitIdle(Duration timeout) throws InterruptedException {
        return await(limiter.whenIdle(), Ticker.nanos(timeout));
    }

    /** As in the JDK's pools, an interrupt matters only to a caller that would have to wait. */
    private static boolean await(CountDownLatch latch, long nanos) throws InterruptedException {
        return latch.getCount() == 0 || (nanos > 0 && latch.await(Math.min(nanos, Ticker.NEVER), NANOSECONDS));
    }

    @Override
    public int suspend() {
        return stopNow(State.SUSPENDED).size();
    }

    @Override
    public void resume() {
        limiter.open();
    }

    @Override
    public void shutdown() {
        limiter.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return stopNow(State.SHUTTING_DOWN);
    }

    private List<Runnable> stopNow(State next) {
        List<Runnable> unstarted = limiter.stopNow(next, ticket -> ((Task) ticket).asUnstarted());
        BoundedExecutor interrupts = limiter.background().interrupts();
        if (next == State.SHUTTING_DOWN && limiter.settings().kind() == PoolKind.FORK_JOIN) {
            interrupts.execute(engine.threads()::shutdownNow);
        }
        interrupts.awaitIdle(FOR_INTERRUPTS);
        return unstarted;
    }

    @Override
    public boolean shutdown(Duration timeout) {
        long nanos = Ticker.nanos(timeout);
        shutdown();
        boolean interrupted = false;
        try {
            if (awaitTermination(nanos, NANOSECONDS)) {
                return true;
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        int running = running(Integer.MAX_VALUE).size();
        int dropped = shutdownNow().size();
        if (dropped + running > 0) {
            Log.write(log -> log.error(
                    "Pool '{}' did not drain within {}: {} tasks never started, and {} were interrupted.",
                    name(),
                    Figures.time(nanos),
                    dropped,
                    running));
        }
        try {
            awaitTermination(1, SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return isTerminated();
    }

    @Override
    public void close() {
        shutdown();
        boolean interrupted = false;
        boolean terminated = false;
        while (!terminated) {
            try {
                terminated = awaitTermination(Ticker.NEVER, NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = Math.max(0, unit.toNanos(timeout));
        long start = System.nanoTime();
        boolean terminated = await(limiter.whenTerminated(), nanos)
                && engine.threads().awaitTermination(nanos - (System.nanoTime() - start));
        if (terminated) {
            engine.failures().flush();
        }
        return terminated;
    }

    @Override
    public boolean isShutdown() {
        State state = limiter.state();
        return state == State.SHUTTING_DOWN || state == State.TERMINATED;
    }

    @Override
    public boolean isTerminated() {
        return limiter.state() == State.TERMINATED && engine.threads().isTerminated();
    }

    @Override
    public String toString() {
        return "GovernedExecutor[" + name() + ", " + limiter.state() + "]";
    }
}
