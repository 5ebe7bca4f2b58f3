package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import dev.governedexecutors.SettingsBuilder;
import dev.governedexecutors.engine.diagnosis.Figures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The engine's parts, put together as a {@link GovernedExecutor}. Public only so that the builder can reach it. */
public class Pool extends Submitter implements GovernedExecutor {
    final Runner runner;
    private final Retuning retuning;

    Pool(Floor floor, Runner runner, PoolHost host) {
        super(floor, new Gate(floor, runner, host), Route.PLAIN);
        this.runner = runner;
        this.retuning = new Retuning(floor, host);
    }

    /** Builds a pool that takes work at once. */
    public static GovernedExecutor start(PoolSettings settings, @Nullable ThreadFactory threadFactory, PoolHost host) {
        ClassLoader classLoader = host.classLoader();
        Threads threads = Threads.of(settings, threadFactory, classLoader);
        return start(settings, threads, classLoader, host, Watchdog.SHARED);
    }

    static Pool start(
            PoolSettings settings,
            Threads threads,
            @Nullable ClassLoader classLoader,
            PoolHost host,
            Timekeeper clock) {
        Runner runner = new Runner(settings, host, classLoader, clock);
        Floor floor = new Floor(settings, host, threads, runner, clock);
        Pool pool = settings.kind() == PoolKind.SCHEDULED
                ? new ScheduledPool(floor, runner, host)
                : new Pool(floor, runner, host);
        pool.resume();
        return pool;
    }

    /** See {@link GovernedExecutor#markCurrentTaskFailed}. */
    public static void markCurrentTaskFailed(Throwable failure) {
        Worker.markCurrentTaskFailed(requireNonNull(failure, "failure"));
    }

    /** The task, marked so that its submitter waits for room under {@code block} for at most that many nanoseconds. */
    public static <T> Callable<T> impatient(Callable<T> task, long nanos) {
        return new Impatient<>(task, nanos);
    }

    @Override
    public String name() {
        return floor.settings.name();
    }

    @Override
    public PoolSettings settings() {
        return floor.settings;
    }

    @Override
    public void reconfigure(Consumer<SettingsBuilder<?>> change) {
        retuning.reconfigure(change);
    }

    @Override
    public CompletionStage<Void> termination() {
        return floor.lifecycle.termination.minimalCompletionStage();
    }

    @Override
    public PoolSnapshot snapshot() {
        return Census.snapshot(floor);
    }

    @Override
    public List<PoolSnapshot.Running> running(int limit) {
        return Census.running(floor, limit);
    }

    @Override
    public void addTimingListener(TimingListener listener) {
        runner.addListener(listener);
    }

    @Override
    public boolean awaitIdle(Duration timeout) throws InterruptedException {
        return floor.lifecycle.awaitIdle(Timekeeper.nanos(timeout));
    }

    @Override
    public int suspend() {
        return floor.lifecycle.stop(State.SUSPENDED, true).size();
    }

    @Override
    public void resume() {
        floor.lifecycle.open();
    }

    @Override
    public void shutdown() {
        floor.lifecycle.stop(State.SHUTTING_DOWN, false);
    }

    @Override
    public List<Runnable> shutdownNow() {
        return floor.lifecycle.stop(State.SHUTTING_DOWN, true);
    }

    @Override
    public boolean shutdown(Duration timeout) {
        long nanos = Timekeeper.nanos(timeout);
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
            Guard.run(() -> Guard.LOG.error(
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
                terminated = awaitTermination(Timekeeper.NEVER, NANOSECONDS);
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
        boolean terminated = floor.lifecycle.awaitTermination(nanos)
                && floor.crew.threads.awaitTermination(nanos - (System.nanoTime() - start));
        if (terminated) {
            runner.failures.flush();
        }
        return terminated;
    }

    @Override
    public boolean isShutdown() {
        State state = floor.lifecycle.currentState();
        return state == State.SHUTTING_DOWN || state == State.TERMINATED;
    }

    @Override
    public boolean isTerminated() {
        return floor.lifecycle.currentState() == State.TERMINATED && floor.crew.threads.isTerminated();
    }

    @Override
    public String toString() {
        return "GovernedExecutor[" + name() + ", " + floor.lifecycle.currentState() + "]";
    }
}
