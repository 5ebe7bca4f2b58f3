package dev.governedexecutors.autoconfigure.internal.context;

import ch.qos.logback.classic.util.LogbackMDCAdapter;
import dev.governedexecutors.spi.ThreadContext;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.util.ClassUtils;

/**
 * Carries a registry's thread-locals. A {@code ContextSnapshot} would do, but it allocates for every task and leaves
 * on the thread whatever it did not set. Here only state that has a value is touched, and all of it is checked after.
 */
final class RegistryContext implements ThreadContext {
    /** In {@link Values} from {@link #enter}: state was installed on a thread that had none. */
    private static final Object HAD_NONE = new Object();

    private static final boolean LOGBACK = ClassUtils.isPresent(
            "ch.qos.logback.classic.util.LogbackMDCAdapter", RegistryContext.class.getClassLoader());

    private final List<ThreadLocalAccessor<?>> live;
    private volatile Accessors known;

    /** Those that the first task met. A null from {@link #enter} stands for them, which spares the pool an allocation. */
    private final AtomicReference<@Nullable Accessors> usual = new AtomicReference<>();

    RegistryContext(ContextRegistry registry) {
        live = registry.getThreadLocalAccessors();
        known = new Accessors(live);
    }

    static RegistryContext ofGlobalRegistry() {
        return new RegistryContext(ContextRegistry.getInstance());
    }

    private Accessors accessors() {
        Accessors accessors = known;
        if (!accessors.match(live)) {
            accessors = new Accessors(live);
            known = accessors;
        }
        return accessors;
    }

    /** Logback already keeps an unchanging copy, for its log events. */
    @Override
    public @Nullable Map<String, String> mdc() {
        return LOGBACK && MDC.getMDCAdapter() instanceof LogbackMDCAdapter logback
                ? logback.getPropertyMap()
                : MDC.getCopyOfContextMap();
    }

    @Override
    public @Nullable Object capture() {
        return capture(false);
    }

    @Override
    public @Nullable Object captureTrace() {
        return capture(true);
    }

    private @Nullable Values capture(boolean traceOnly) {
        Accessors accessors = accessors();
        Values captured = null;
        for (int i = 0; i < accessors.size(); i++) {
            Object value = traceOnly && !accessors.isTrace(i)
                    ? null
                    : accessors.state(i).capture();
            if (value != null) {
                captured = captured == null ? new Values(accessors) : captured;
                captured.values[i] = value;
            }
        }
        return captured;
    }

    /** Returns the thread's own {@link Values} or, when nothing was installed, the accessors that were read. */
    @Override
    public @Nullable Object enter(@Nullable Object captured) {
        Accessors accessors = accessors();
        Values own = null;
        int entered = 0;
        try {
            for (; entered < accessors.size(); entered++) {
                ThreadState state = accessors.state(entered);
                Object value = captured == null ? null : ((Values) captured).get(accessors, entered);
                // Read only now: one accessor's value can depend on those before it, as a span's does.
                Object previous = state.current();
                if (value != null || previous != null) {
                    own = own == null ? new Values(accessors) : own;
                    state.install(value, previous);
                    own.values[entered] = previous == null ? HAD_NONE : previous;
                }
            }
        } catch (RuntimeException | Error failure) {
            restoreAfter(failure, accessors, own, entered);
            throw failure;
        }
        return own != null ? own : unlessUsual(accessors);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Accessors unlessUsual(Accessors accessors) {
        return usual.get() == accessors || usual.compareAndSet(null, accessors) ? null : accessors;
    }

    @Override
    public void exit(@Nullable Object entered) {
        if (entered instanceof Values own) {
            restore(own.accessors, own, own.accessors.size());
        } else {
            // Not the latest: a value of an accessor that came during the task may be the caller's own.
            Accessors accessors =
                    entered instanceof Accessors read ? read : Objects.requireNonNullElse(usual.get(), known);
            restore(accessors, null, accessors.size());
        }
    }

    /** Restores the first {@code count} states, last first. One that throws does not keep the others from it. */
    private static void restore(Accessors accessors, @Nullable Values own, int count) {
        for (int i = count - 1; i >= 0; i--) {
            Object previous = own == null ? null : own.values[i];
            try {
                accessors.state(i).restore(previous == HAD_NONE ? null : previous, previous != null);
            } catch (RuntimeException | Error failure) {
                restoreAfter(failure, accessors, own, i);
                throw failure;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // An exception cannot suppress itself.
    private static void restoreAfter(Throwable failure, Accessors accessors, @Nullable Values own, int count) {
        try {
            restore(accessors, own, count);
        } catch (RuntimeException | Error another) {
            if (another != failure) {
                failure.addSuppressed(another);
            }
        }
    }

    /** A value, or null, for each accessor. */
    private static final class Values {
        final Accessors accessors;
        final @Nullable Object[] values;

        Values(Accessors accessors) {
            this.accessors = accessors;
            this.values = new Object[accessors.size()];
        }

        /** The registry may have changed while the task waited. */
        @Nullable
        Object get(Accessors now, int index) {
            int then = accessors.indexOf(now, index);
            return then < 0 ? null : values[then];
        }
    }
}
