package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.GovernedExecutor.TimingListener;
import dev.governedexecutors.PoolHost;
import dev.governedexecutors.PoolSettings;
import dev.governedexecutors.PoolSnapshot;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a task's body inside its decorators and its context. All of it is outside the locks, and none of it throws. */
final class Runner {
    final FailureLog failures;

    private final Envelope envelope;
    private final @Nullable UnaryOperator<Runnable> decorator;
    private final boolean propagates;
    private volatile TimingListener[] listeners = {};

    Runner(PoolSettings settings, PoolHost host, @Nullable ClassLoader classLoader, Timekeeper clock) {
        this.failures = new FailureLog(settings.name(), clock);
        this.envelope = new Envelope(classLoader, host.context());
        this.decorator = host.decorator();
        this.propagates = settings.propagateContext();
    }

    synchronized void addListener(TimingListener listener) {
        TimingListener[] more = Arrays.copyOf(listeners, listeners.length + 1);
        more[more.length - 1] = requireNonNull(listener, "listener");
        listeners = more;
    }

    /** On the submitter, which gets whatever a decorator or an accessor throws here. */
    void prepare(Task task) {
        Object context = propagates ? envelope.capture() : null;
        task.context = decorator == null ? context : new Decorated(task, context, decorator);
    }

    Runnable decorate(Runnable task) {
        return decorator == null ? task : decorator.apply(task);
    }

    void run(Task task, Result result) {
        if (task.context instanceof Decorated decorated) {
            run(task, decorated, decorated.context, result);
        } else {
            run(task, null, task.context, result);
        }
    }

    /** Runs a task on its submitter, undecorated, since decorators usually clear the thread when they are done. */
    void runOnCaller(Task task, Floor floor) {
        TaskFuture<?> future = task.future();
        Result result = new Result();
        Object context = task.context instanceof Decorated decorated ? decorated.context : task.context;
        Worker.runNested(result, () -> run(task, null, context, result));
        task.clear();
        PoolSnapshot.Failure failure = result.describeFailure();
        if (failure != null) {
            floor.lock();
            floor.ledger.lastFailure = failure;
            floor.unlock();
        }
        if (future != null) {
            future.decide(result.value, result.thrown);
            publish(future);
        }
    }

    private void run(Task task, @Nullable Decorated decorated, @Nullable Object context, Result result) {
        Object work = task.work();
        Object before = null;
        boolean entered = false;
        result.caught = null;
        try {
            before = result.leftClean && context == null ? null : envelope.enter(context);
            entered = true;
            if (decorated != null) {
                result.value = decorated.call();
            } else if (work instanceof TaskFuture<?> future) {
                result.value = future.call();
            } else {
                ((Runnable) work).run();
            }
        } catch (Throwable thrown) {
            result.thrown = thrown;
            try {
                failed(task, thrown);
            } catch (Throwable noMemoryOrStack) {
                Guard.report(noMemoryOrStack);
            }
        }
        result.leftClean = entered && envelope.exit(context, before) && before == null && listeners.length == 0;
    }

    /** Still inside the task's context, so that the log line carries it. */
    private void failed(Task task, Throwable thrown) {
        if (task.future() == null) {
            failures.thrownFromExecute(thrown);
        }
        // A decorator or an accessor may have kept the body from running at all.
        if (task.original() instanceof Future<?> theirs) {
            Guard.run(() -> theirs.cancel(false));
        }
    }

    /** Completes the future of a task that ran. */
    void publish(TaskFuture<?> future) {
        try {
            Throwable thrown = future.failure();
            if (thrown != null) {
                failures.thrownFromSubmit(future, thrown);
            }
        } finally {
            future.publish();
        }
    }

    void timed(long waitNanos, long runNanos) {
        for (TimingListener listener : listeners) {
            try {
                listener.taskEnded(waitNanos, runNanos);
            } catch (Throwable thrown) {
                Guard.report(thrown);
            }
        }
    }
}
