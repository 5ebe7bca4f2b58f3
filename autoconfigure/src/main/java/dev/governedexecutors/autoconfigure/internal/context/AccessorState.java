package dev.governedexecutors.autoconfigure.internal.context;

import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;

/** State that we know only through its accessor, which may be a plain value or a stack of scopes. */
final class AccessorState implements ThreadState {
    /** An accessor may be unable to clear its value, so the search for scopes left open has to end. */
    private static final int MOST_SCOPES_LEFT_OPEN = 32;

    private final ThreadLocalAccessor<Object> accessor;

    @SuppressWarnings("unchecked") // It is only given values that an accessor of its key returned.
    AccessorState(ThreadLocalAccessor<?> accessor) {
        this.accessor = (ThreadLocalAccessor<Object>) accessor;
    }

    @Override
    public @Nullable Object capture() {
        return accessor.getValue();
    }

    @Override
    public @Nullable Object current() {
        return accessor.getValue();
    }

    @Override
    public void install(@Nullable Object captured, @Nullable Object previous) {
        try {
            if (captured == null) {
                accessor.setValue();
            } else {
                accessor.setValue(captured);
            }
        } catch (RuntimeException | Error failure) {
            // If it threw before it opened a scope, a restore would close one of the thread's own.
            if (accessor.getValue() != previous) {
                restore(previous, true);
            }
            throw failure;
        }
    }

    @Override
    public void restore(@Nullable Object previous, boolean installed) {
        if (previous != null) {
            accessor.restore(previous);
            return;
        }
        if (installed) {
            accessor.restore();
        }
        for (int closed = 0; closed < MOST_SCOPES_LEFT_OPEN && accessor.getValue() != null; closed++) {
            accessor.restore();
        }
    }
}
