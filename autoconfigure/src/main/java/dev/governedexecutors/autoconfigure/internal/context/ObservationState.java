package dev.governedexecutors.autoconfigure.internal.context;

import io.micrometer.observation.Observation;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * The current observation, and with it the trace. The accessor's own restore closes one scope, whichever is on top, so
 * a task that leaves a scope open would leave ours behind. We go back to the very scope that the thread had.
 */
final class ObservationState implements ThreadState {
    private final ObservationThreadLocalAccessor accessor;

    ObservationState(ObservationThreadLocalAccessor accessor) {
        this.accessor = accessor;
    }

    @Override
    public @Nullable Object capture() {
        return accessor.getValue();
    }

    @Override
    public Observation.@Nullable Scope current() {
        return accessor.getObservationRegistry().getCurrentObservationScope();
    }

    @Override
    public void install(@Nullable Object captured, @Nullable Object previous) {
        try {
            if (captured == null) {
                accessor.setValue();
            } else {
                accessor.setValue((Observation) captured);
            }
        } catch (RuntimeException | Error failure) {
            // A scope is already current when its handlers hear of it.
            restore(previous, true);
            throw failure;
        }
    }

    @Override
    public void restore(@Nullable Object previous, boolean installed) {
        Observation.Scope top = current();
        if (top == previous) {
            return;
        }
        try {
            closeDownTo(top, previous);
        } finally {
            accessor.getObservationRegistry().setCurrentObservationScope((Observation.Scope) previous);
        }
    }

    private static void closeDownTo(Observation.@Nullable Scope scope, @Nullable Object kept) {
        if (scope != null && scope != kept) {
            try {
                scope.close();
            } finally {
                closeDownTo(scope.getPreviousObservationScope(), kept);
            }
        }
    }
}
