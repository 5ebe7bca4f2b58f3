package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.governedexecutors.PoolSnapshot;
import dev.governedexecutors.internal.concurrent.Padded;
import dev.governedexecutors.internal.concurrent.Ticker;
import dev.governedexecutors.internal.limiter.Limiter;
import dev.governedexecutors.internal.limiter.Slot;
import dev.governedexecutors.internal.logging.Log;
import dev.governedexecutors.spi.PoolHost;
import dev.governedexecutors.spi.TimingListener;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a task's body inside its decorators and its context. All of it is outside the locks. */
final class TaskInvoker extends Padded {
    private final FailureLog failures;
    private final ContextPropagator propagator;
    private final PoolHost host;
    private final boolean propagates;
    private volatile TimingListener[] listeners = {};

    TaskInvoker(FailureLog failures, ContextPropagator propagator, PoolHost host, boolean propagates) {
        this.failures = failures;
        this.propagator = propagator;
        this.host = host;
        this.propagates = propagates;
    }

    synchronized void addListener(TimingListener listener) {
        TimingListener[] more = Arrays.copyOf(listeners, listeners.length + 1);
        more[more.length - 1] = requireNonNull(listener, "listener");
        listeners = more;
    }

    /** On the submitter, which gets whatever a decorator or an accessor throws here. */
    void prepare(Task task) {
        if (propagates) {
            prepare(task, propagator.capture(), Decoration.compose(host.decorator(), TracingAgent.capture()));
        } else {
            prepare(task, null, host.decorator());
        }
    }

    void prepare(Task task, CapturedContext context) {
        prepare(task, context.values(), context.decorator());
    }

    /** For a task that this thread hands over on another's behalf. It gets the MDC and the trace, and nothing else. */
    void prepareContinuation(Task task) {
        if (propagates) {
            prepare(task, propagator.captureTrace(), TracingAgent.capture());
        }
    }

    private static void prepare(Task task, @Nullable Object context, @Nullable UnaryOperator<Runnable> decorator) {
        task.setContext(decorator == null ? context : new DecoratedTask(task, context, decorator));
    }

    /** Reads this thread's context, and has the decorators read it too if so asked. */
    CapturedContext capture(boolean decorated) {
        return new CapturedContext(
                propagator,
                propagates ? propagator.capture() : null,
                propagates ? TracingAgent.capture() : null,
                decorated ? Decoration.by(host.decorator()) : null);
    }

    Runnable decoratePeriodic(Runnable task) {
        UnaryOperator<Runnable> decorator = host.decorator();
        // A lambda, so that a task which is itself a future is not cancelled when one run fails.
        return decorator == null ? () -> task.run() : new PeriodicRun(task, decorator);
    }

    /** Runs a task that has started in the slot, and leaves the slot's result ready for the limiter. Returns when it ended. */
    long run(Task task, ThreadSlot slot, Ticker ticker) {
        TaskResult result = slot.result();
        DecoratedTask decorated = task.context() instanceof DecoratedTask wrapped ? wrapped : null;
        Object context = decorated == null ? task.context() : decorated.context();
        boolean clean = run(task, decorated, context, slot.isClean(), result);
        task.afterRun(result.thrown());
        long now = ticker.now();
        reportTimes(slot, now);
        slot.setClean(clean && listeners.length == 0);
        result.describeFailure();
        return now;
    }

    /** Tells the listeners of the ticket that has just ended in that slot. Never throws. */
    void reportTimes(Slot slot, long now) {
        for (TimingListener listener : listeners) {
            try {
                listener.taskEnded(slot.startedAt() - slot.acceptedAt(), Math.max(0, now - slot.startedAt()));
            } catch (Throwable thrown) {
                Log.report(thrown);
            }
        }
    }

    /** Runs a task on its submitter, undecorated, since decorators usually clear the thread when they are done. */
    void runOnCaller(Task task, Limiter limiter) {
        TaskFuture<?> future = task.future();
        TaskResult result = new TaskResult();
        Object context = task.context() instanceof DecoratedTask decorated ? decorated.context() : task.context();
        // What this task marks as failed is not the task around it.
        ThreadSlot around = ThreadSlot.current();
        TaskResult outer = around == null ? result : around.swapResult(result);
        try {
            host.runOnCaller(() -> {
                boolean unused = run(task, null, context, false, result);
            });
        } finally {
            if (around != null) {
                around.swapResult(outer);
            }
        }
        task.decide(result);
        task.clear();
        result.describeFailure();
        PoolSnapshot.Failure failure = result.failure();
        if (failure != null) {
            limiter.recordFailure(failure);
        }
        if (future != null) {
            publish(future);
        }
    }

    /** Never throws. Returns whether it leaves the thread with no context. */
    private boolean run(
            Task task, @Nullable DecoratedTask decorated, @Nullable Object context, boolean clean, TaskResult result) {
        Object work = task.work();
        Object before = null;
        boolean entered = false;
        result.setCaught(null);
        try {
            before = clean && context == null ? null : propagator.enter(context);
            entered = true;
            if (decorated != null) {
                decorated.call();
            } else if (work instanceof TaskFuture<?> future) {
                future.call();
            } else {
                ((Runnable) work).run();
            }
            if (task.original() instanceof Future<?> theirs) {
                noteFailureOf(theirs, result);
            }
        } catch (Throwable thrown) {
            result.setThrown(thrown);
            try {
                failed(task, thrown);
            } catch (Throwable noMemoryOrStack) {
                Log.report(noMemoryOrStack);
            }
        }
        return entered && propagator.exit(context, before) && before == null;
    }

    /** A task such as a {@code FutureTask} keeps its exception for its owner, and returns normally. */
    private static void noteFailureOf(Future<?> task, TaskResult result) {
        // Some futures throw for an interrupt even when they are done.
        boolean interrupted = Thread.interrupted();
        try {
            if (task.isDone() && !task.isCancelled()) {
                task.get(0, TimeUnit.NANOSECONDS);
            }
        } catch (ExecutionException failed) {
            result.setCaught(requireNonNullElse(failed.getCause(), failed));
        } catch (TimeoutException | CancellationException movedOn) {
            // It stands for a series of runs, as those of Spring's triggers do.
        } catch (InterruptedException again) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Still inside the task's context, so that the log line carries it. */
    private void failed(Task task, Throwable thrown) {
        // A decorator or an accessor may have kept the body from running at all.
        if (task.original() instanceof Future<?> theirs) {
            Log.runGuarded(() -> theirs.cancel(false));
        }
        if (task.future() == null) {
            failures.thrownFromExecute(thrown);
            if (task.schedule() == null) {
                host.taskThrew(thrown);
            }
        }
    }

    /** Completes the future of a task that ran. */
    void publish(TaskFuture<?> future) {
        try {
            Throwable thrown = future.thrown();
            if (thrown != null) {
                failures.thrownFromSubmit(future, thrown);
            }
        } catch (Throwable noMemory) {
            Log.report(noMemory);
        }
        future.publish();
    }
}
