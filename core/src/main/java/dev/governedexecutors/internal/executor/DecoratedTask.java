package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A task inside its decorators. They wrap a plain Runnable as it was passed in. For a task with a future they wrap
 * this, which keeps the body's result from them, as a {@code FutureTask} would.
 */
final class DecoratedTask implements Runnable {
    private final @Nullable Object context;

    private final @Nullable TaskFuture<?> future;
    private final Runnable wrapped;
    private @Nullable Throwable thrown;
    private boolean ran;

    DecoratedTask(Task task, @Nullable Object context, UnaryOperator<Runnable> decorator) {
        this.context = context;
        this.future = task.future();
        this.wrapped = requireNonNull(
                decorator.apply(future == null ? (Runnable) task.work() : this), "A task decorator returned null.");
    }

    @Nullable
    Object context() {
        return context;
    }

    @Override
    public void run() {
        ran = true;
        try {
            requireNonNull(future).call();
            thrown = null;
        } catch (Throwable failure) {
            thrown = failure;
        }
    }

    void call() throws Throwable {
        wrapped.run();
        if (thrown != null) {
            throw thrown;
        }
        if (future != null && !ran) {
            throw new IllegalStateException("A task decorator returned without running the task.");
        }
    }
}
