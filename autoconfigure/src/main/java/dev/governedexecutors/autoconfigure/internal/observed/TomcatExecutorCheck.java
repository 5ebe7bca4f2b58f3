package dev.governedexecutors.autoconfigure.internal.observed;

import dev.governedexecutors.autoconfigure.internal.pools.ExecutorUnwrapper;
import dev.governedexecutors.spi.HostedPool;
import jakarta.servlet.ServletContext;
import java.util.concurrent.Executor;
import org.apache.catalina.connector.Connector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.web.context.WebApplicationContext;

/** Names a pool that Tomcat has as its own executor. Boot gives Tomcat its connectors only as the server starts. */
final class TomcatExecutorCheck implements ApplicationListener<ContextRefreshedEvent> {
    private static final Logger log = LoggerFactory.getLogger(TomcatExecutorCheck.class);

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        ServletContext servlets =
                event.getApplicationContext() instanceof WebApplicationContext web ? web.getServletContext() : null;
        for (Connector connector : TomcatLibrary.connectorsOf(servlets)) {
            Executor executor = connector.getProtocolHandler().getExecutor();
            HostedPool pool = executor == null ? null : ExecutorUnwrapper.poolBehind(executor);
            if (pool != null) {
                log.warn(
                        "Pool '{}' is Tomcat's executor. Tomcat answers a refusal by closing the connection, with no"
                                + " response. Leave Tomcat its own threads, and name the pool in a rule under"
                                + " executors.requests.",
                        pool.name());
            }
        }
    }
}
