package dev.governedexecutors.autoconfigure.internal.context;

import com.alibaba.ttl.TransmittableThreadLocal.Transmitter;
import dev.governedexecutors.spi.ThreadContext;
import org.jspecify.annotations.Nullable;

/** Carries each {@code TransmittableThreadLocal}. That library's agent does so only for the JDK's own executors. */
final class TransmittableContext implements ThreadContext {
    @Override
    public Object capture() {
        return Transmitter.capture();
    }

    @Override
    public Object enter(@Nullable Object captured) {
        return captured == null ? Transmitter.clear() : Transmitter.replay(captured);
    }

    @Override
    public void exit(@Nullable Object entered) {
        if (entered == null) {
            Transmitter.clear();
        } else {
            Transmitter.restore(entered);
        }
    }
}
