package dev.governedexecutors.autoconfigure.internal.observed;

import jakarta.servlet.ServletContext;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.catalina.Engine;
import org.apache.catalina.Globals;
import org.apache.catalina.WebResourceRoot;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Tomcat's request threads. They are reached through the servlet context, since Boot's own types differ between versions. */
final class TomcatLibrary extends SinglePoolLibrary {
    private final ObjectProvider<ServletContext> servlets;
    private final Holders holders;

    TomcatLibrary(ObjectProvider<ServletContext> servlets, Holders holders) {
        this.servlets = servlets;
        this.holders = holders;
    }

    @Override
    List<ObservedPool> find() {
        return connectorsOf(servlets.getIfAvailable()).stream()
                .limit(1)
                .map(connector -> new ObservedPool(
                        "tomcat",
                        "tomcat",
                        () -> figures(connector.getProtocolHandler().getExecutor()),
                        new ServerExaminer(holders)))
                .toList();
    }

    /** None unless that context is Tomcat's. */
    static List<Connector> connectorsOf(@Nullable ServletContext context) {
        if (context == null || !(context.getAttribute(Globals.RESOURCES_ATTR) instanceof WebResourceRoot resources)) {
            return List.of();
        }
        Engine engine = (Engine) resources.getContext().getParent().getParent();
        return List.of(engine.getService().findConnectors());
    }

    private Figures figures(Executor executor) {
        return executor instanceof ThreadPoolExecutor pool
                ? new Figures(
                        pool.getActiveCount(),
                        pool.getMaximumPoolSize(),
                        pool.getQueue().size())
                : new Figures(holders.requests().count(), null, null);
    }
}
