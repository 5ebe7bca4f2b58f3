package dev.governedexecutors.internal.executor;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes the current trace from a Java agent, such as OpenTelemetry's, whose API is not on the class path. An agent
 * instruments only the executors that it knows, so a task is shown to one of the JDK's, behind which nothing runs it.
 */
final class TracingAgent {
    private static final Sink SINK = new Sink();
    private static final Executor INSTRUMENTED = Executors.unconfigurableExecutorService(SINK);

    private TracingAgent() {}

    /** What runs a task in this thread's trace. Null if there is no agent or no trace, and then nothing is allocated. */
    static @Nullable Decoration capture() {
        INSTRUMENTED.execute(Decoration.STAND_IN);
        return SINK.take();
    }

    private static final class Sink extends ThreadPoolExecutor {
        private static final ThreadLocal<@Nullable Runnable> WRAPPED = new ThreadLocal<>();

        /** Spares the look at the thread-local until an agent has shown itself. A thread sees its own write. */
        private boolean used;

        Sink() {
            super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
        }

        @Override
        public void execute(Runnable task) {
            if (task != Decoration.STAND_IN) {
                if (!used) {
                    used = true;
                }
                WRAPPED.set(task);
            }
        }

        @Nullable
        Decoration take() {
            Runnable wrapped = used ? WRAPPED.get() : null;
            if (wrapped == null) {
                return null;
            }
            WRAPPED.set(null);
            return new Decoration(wrapped);
        }
    }
}
