package dev.governedexecutors.autoconfigure.internal.pools;

import dev.governedexecutors.spi.ThreadContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Two kinds of thread-local state, carried together. With nothing to carry in either, it allocates nothing. */
record CompositeContext(ThreadContext first, ThreadContext second) implements ThreadContext {
    private static final Both NEITHER = new Both(null, null);

    private record Both(@Nullable Object first, @Nullable Object second) {}

    private static @Nullable Both both(@Nullable Object one, @Nullable Object other) {
        return one == null && other == null ? null : new Both(one, other);
    }

    private static Both split(@Nullable Object both) {
        return both == null ? NEITHER : (Both) both;
    }

    @Override
    public @Nullable Map<String, String> mdc() {
        return first.mdc();
    }

    @Override
    public @Nullable Object capture() {
        return both(first.capture(), second.capture());
    }

    @Override
    public @Nullable Object captureTrace() {
        return both(first.captureTrace(), second.captureTrace());
    }

    @Override
    public @Nullable Object enter(@Nullable Object captured) {
        Object entered = first.enter(split(captured).first());
        try {
            return both(entered, second.enter(split(captured).second()));
        } catch (RuntimeException | Error failure) {
            first.exit(entered);
            throw failure;
        }
    }

    @Override
    public void exit(@Nullable Object entered) {
        try {
            second.exit(split(entered).second());
        } finally {
            first.exit(split(entered).first());
        }
    }
}
