package dev.governedexecutors.internal.executor;

import dev.governedexecutors.internal.concurrent.NamedThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All of one thread's context at one moment, for code that another thread will run or submit later. */
record CapturedContext(
        ContextPropagator propagator,
        @Nullable Object values,
        @Nullable Decoration trace,
        @Nullable Decoration decorators) {

    /** What wraps a task that runs on a worker. */
    @Nullable
    UnaryOperator<Runnable> decorator() {
        return Decoration.compose(decorators, trace);
    }

    /** Runs a future's stage in this context, and then gives the thread again what it had. */
    <R extends @Nullable Object> R call(Supplier<R> stage) {
        // Decorators usually clear the thread when they are done, so they apply only where there is nothing to clear.
        UnaryOperator<Runnable> decorator = decorators != null && isBetweenTasks() ? decorator() : trace;
        Object before = propagator.enter(values);
        try {
            return decorator == null ? stage.get() : callInside(decorator, stage);
        } finally {
            boolean unused = propagator.exit(values, before);
        }
    }

    private static boolean isBetweenTasks() {
        ThreadSlot slot = ThreadSlot.current();
        return slot == null
                ? NamedThreadFactory.madeCurrentThread()
                : slot.ticket() == null || slot.result().hasBodyEnded();
    }

    private static <R extends @Nullable Object> R callInside(UnaryOperator<Runnable> decorator, Supplier<R> stage) {
        CompletableFuture<R> result = new CompletableFuture<>();
        decorator.apply(() -> result.completeAsync(stage, Runnable::run)).run();
        if (!result.isDone()) {
            throw new IllegalStateException("A task decorator returned without running the stage.");
        }
        return result.join();
    }
}
