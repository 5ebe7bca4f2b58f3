package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a stage's function so that it runs with the context of whoever adds the stage.
 *
 * @param context null where the stage's executor is a pool, which carries the context itself
 */
record StageBinder(@Nullable CapturedContext context) {
    static final StageBinder NONE = new StageBinder(null);

    private <R extends @Nullable Object> R call(Supplier<R> stage) {
        if (context != null) {
            return context.call(stage);
        }
        try {
            return stage.get();
        } finally {
            // The task goes on to run the stages that depend on this one, and others may have added those.
            ThreadSlot slot = ThreadSlot.current();
            if (slot != null) {
                slot.result().markBodyEnded();
            }
        }
    }

    @SuppressWarnings("NullAway") // Nobody reads the result.
    private void run(Runnable stage) {
        Object unused = call(() -> {
            stage.run();
            return null;
        });
    }

    Runnable runnable(Runnable stage) {
        requireNonNull(stage);
        return () -> run(stage);
    }

    <A extends @Nullable Object> Consumer<A> consumer(Consumer<? super A> stage) {
        requireNonNull(stage);
        return value -> run(() -> stage.accept(value));
    }

    <A extends @Nullable Object, B extends @Nullable Object> BiConsumer<A, B> biConsumer(
            BiConsumer<? super A, ? super B> stage) {
        requireNonNull(stage);
        return (first, second) -> run(() -> stage.accept(first, second));
    }

    <A extends @Nullable Object, R extends @Nullable Object> Function<A, R> function(
            Function<? super A, ? extends R> stage) {
        requireNonNull(stage);
        return value -> call(() -> stage.apply(value));
    }

    <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> BiFunction<A, B, R> biFunction(
            BiFunction<? super A, ? super B, ? extends R> stage) {
        requireNonNull(stage);
        return (first, second) -> call(() -> stage.apply(first, second));
    }
}
