package dev.governedexecutors.autoconfigure.internal.context;

import com.alibaba.ttl.TransmittableThreadLocal.Transmitter;
import com.alibaba.ttl.threadpool.agent.TtlAgent;
import dev.governedexecutors.spi.ThreadContext;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Carries each {@code TransmittableThreadLocal}. That library's agent does so only for the JDK's own executors. */
final class TransmittableContext implements ThreadContext {
    /** Many libraries bring that class unasked. Without its agent no executor carries it, and doing so would cost 1 KB a task. */
    static final class OnAgent implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return ClassUtils.isPresent("com.alibaba.ttl.threadpool.agent.TtlAgent", context.getClassLoader())
                    && TtlAgent.isTtlAgentLoaded();
        }
    }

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
