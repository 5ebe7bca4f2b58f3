package dev.governedexecutors.autoconfigure.internal.context;

import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.ArrayList;
import java.util.List;

/** A registry's accessors at one moment, in its order, each as the state that we carry for it. Immutable. */
final class Accessors {
    // Arrays, since every task walks them three times.
    private final ThreadLocalAccessor<?>[] registered;
    private final List<Object> keys = new ArrayList<>();
    private final ThreadState[] states;

    Accessors(List<ThreadLocalAccessor<?>> live) {
        registered = live.toArray(new ThreadLocalAccessor<?>[0]);
        List<ThreadState> carried = new ArrayList<>();
        for (ThreadLocalAccessor<?> accessor : registered) {
            // The pool carries the whole MDC itself.
            if (!Slf4jThreadLocalAccessor.KEY.equals(accessor.key())) {
                keys.add(accessor.key());
                carried.add(stateOf(accessor));
            }
        }
        states = carried.toArray(new ThreadState[0]);
    }

    private static ThreadState stateOf(ThreadLocalAccessor<?> accessor) {
        if (accessor instanceof ObservationThreadLocalAccessor observations) {
            return new ObservationState(observations);
        }
        return accessor.getClass().getName().equals(SecurityState.ACCESSOR)
                ? new SecurityState()
                : new AccessorState(accessor);
    }

    /** Whether the registry still holds just these. It has no listeners, and an iterator would be an allocation. */
    @SuppressWarnings("ReferenceEquality")
    boolean match(List<ThreadLocalAccessor<?>> live) {
        int size = registered.length;
        try {
            for (int i = 0; i < size; i++) {
                if (live.get(i) != registered[i]) {
                    return false;
                }
            }
        } catch (IndexOutOfBoundsException shrunk) {
            return false;
        }
        return live.size() == size;
    }

    int size() {
        return states.length;
    }

    /** Whether it holds the current observation, or a span that was opened outside any. */
    boolean isTrace(int index) {
        return states[index] instanceof ObservationState || keys.get(index).equals("micrometer.tracing");
    }

    ThreadState state(int index) {
        return states[index];
    }

    /** Where another moment's accessor stands among these, or -1. */
    int indexOf(Accessors other, int index) {
        return other == this ? index : keys.indexOf(other.keys.get(index));
    }
}
