package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.PoolSnapshot.State;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The engine's parts, put together as a {@link GovernedExecutor}. Public only so that the builder can reach it. */
public final class Pool extends Submitter implements GovernedExecutor {
    private final Runner runner;

    private Pool(Floor floor, Runner runner, PoolHost host) {
        super(floor, new Gate(floor, runner, host), Route.PLAIN);
        this.runner = runner;
    }

    /** Builds a pool that takes work at once. */
    public static GovernedExecutor start(PoolSettings settings, @Nullable ThreadFactory threadFactory, PoolHost host) {
        ClassLoader classLoader = host.classLoader();
        ThreadFactory factory = threadFactory != null
                ? threadFactory
                : new NamedThreads(settings.threadNamePrefix(), settings.daemon(), classLoader);
        Executor threads = worker -> requireNonNull(factory.newThread(worker), "The thread factory returned null.")
                .start();
        return start(settings, threads, classLoader, host, Watchdog.SHARED);
    }

    static Pool start(
            PoolSettings settings,
            Executor threads,
            @Nullable ClassLoader classLoader,
            PoolHost host,
            Timekeeper clock) {
        Runner runner = new Runner(settings, host, classLoader, clock);
        Pool pool = new Pool(new Floor(settings, host, threads, runner, clock), runner, host);
        pool.resume();
        return pool;
    }

    /** See {@link GovernedExecutor#markCurrentTaskFailed}. */
    public static void markCurrentTaskFailed(Throwable failure) {
        Worker.markCurrentTaskFailed(requireNonNull(failure, "failure"));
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
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return Invocations.all(this, tasks, Timekeeper.NEVER);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return Invocations.all(this, tasks, unit.toNanos(timeout));
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return Invocations.any(this, tasks, Timekeeper.NEVER);
        } catch (TimeoutException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Invocations.any(this, tasks, unit.toNanos(timeout));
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
            Guard.LOG.error(
                    "Pool '{}' did not drain within {}: {} tasks never started, and {} were interrupted.",
                    name(),
                    Figures.time(nanos),
                    dropped,
                    running);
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
        boolean terminated = floor.lifecycle.awaitTermination(unit.toNanos(timeout));
        if (terminated) {
            runner.failures.flush();
        }
        return terminated;
    }

    @Override
    public boolean isShutdown() {
        return floor.lifecycle.currentState() == State.SHUTTING_DOWN || isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return floor.lifecycle.currentState() == State.TERMINATED;
    }

    @Override
    public String toString() {
        return "GovernedExecutor[" + name() + ", " + floor.lifecycle.currentState() + "]";
    }
}
