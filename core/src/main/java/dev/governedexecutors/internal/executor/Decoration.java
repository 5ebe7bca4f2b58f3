package dev.governedexecutors.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A decorator, applied now for tasks that come later. A decorator reads its thread when it wraps a task, so it is given a
 * stand-in, which runs whichever task the running thread has been handed.
 */
record Decoration(Runnable wrapped) implements UnaryOperator<Runnable> {
    private static final ThreadLocal<@Nullable Runnable> HANDED = new ThreadLocal<>();

    /** A lambda, since a tracing agent wraps those, where it would mark any other object for one run. */
    @SuppressWarnings("UnnecessaryLambda")
    static final Runnable STAND_IN = () -> requireNonNull(
                    HANDED.get(), "A task decorator must run the task on the thread that the pool gave it.")
            .run();

    static @Nullable Decoration by(@Nullable UnaryOperator<Runnable> decorator) {
        return decorator == null
                ? null
                : new Decoration(requireNonNull(decorator.apply(STAND_IN), "A task decorator returned null."));
    }

    /** Either may be null, for none. */
    static @Nullable UnaryOperator<Runnable> compose(
            @Nullable UnaryOperator<Runnable> inner, @Nullable UnaryOperator<Runnable> outer) {
        return inner == null ? outer : outer == null ? inner : task -> outer.apply(inner.apply(task));
    }

    @Override
    public Runnable apply(Runnable task) {
        return () -> {
            Runnable outer = HANDED.get();
            HANDED.set(task);
            try {
                wrapped.run();
            } finally {
                HANDED.set(outer);
            }
        };
    }
}
