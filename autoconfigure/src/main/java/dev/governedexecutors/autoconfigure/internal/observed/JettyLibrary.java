package dev.governedexecutors.autoconfigure.internal.observed;

import jakarta.servlet.ServletContext;
import java.util.List;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.beans.factory.ObjectProvider;

/** Jetty's request threads, less those that it keeps for accepting connections. */
final class JettyLibrary extends SinglePoolLibrary {
    private static final String EXECUTOR = "org.eclipse.jetty.server.Executor";

    private final ObjectProvider<ServletContext> servlets;
    private final Holders holders;

    JettyLibrary(ObjectProvider<ServletContext> servlets, Holders holders) {
        this.servlets = servlets;
        this.holders = holders;
    }

    @Override
    List<ObservedPool> find() {
        ServletContext context = servlets.getIfAvailable();
        Object executor = context == null ? null : context.getAttribute(EXECUTOR);
        return executor == null
                ? List.of()
                : List.of(new ObservedPool("jetty", "jetty", () -> figures(executor), new ServerExaminer(holders)));
    }

    private Figures figures(Object executor) {
        return executor instanceof QueuedThreadPool pool && pool.getVirtualThreadsExecutor() == null
                ? figuresOf(pool)
                : new Figures(holders.requests().count(), null, null);
    }

    static Figures figuresOf(QueuedThreadPool pool) {
        int queued = pool.getQueueSize();
        // A reserved thread takes nothing from the queue, so it is no use to work that waits there.
        int active = queued == 0
                ? pool.getUtilizedThreads()
                : pool.getThreads() - pool.getLeasedThreads() - pool.getIdleThreads();
        return new Figures(Math.max(0, active), pool.getMaxThreads() - pool.getLeasedThreads(), queued);
    }
}
