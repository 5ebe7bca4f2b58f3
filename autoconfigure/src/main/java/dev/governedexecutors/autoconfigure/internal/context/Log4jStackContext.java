package dev.governedexecutors.autoconfigure.internal.context;

import dev.governedexecutors.spi.ThreadContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries Log4j 2's context stack, which stands beside the MDC and would otherwise stay on a worker. */
final class Log4jStackContext implements ThreadContext {
    @Override
    public @Nullable Object capture() {
        return org.apache.logging.log4j.ThreadContext.getDepth() == 0
                ? null
                : org.apache.logging.log4j.ThreadContext.cloneStack().asList();
    }

    @Override
    public @Nullable Object enter(@Nullable Object captured) {
        Object before = capture();
        exit(captured);
        return before;
    }

    @Override
    @SuppressWarnings("unchecked") // It came from capture.
    public void exit(@Nullable Object entered) {
        if (entered != null) {
            org.apache.logging.log4j.ThreadContext.setStack((List<String>) entered);
        } else if (org.apache.logging.log4j.ThreadContext.getDepth() > 0) {
            org.apache.logging.log4j.ThreadContext.clearStack();
        }
    }
}
