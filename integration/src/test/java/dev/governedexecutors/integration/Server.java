package dev.governedexecutors.integration;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;

/** The servers that request rules work on. */
enum Server {
    TOMCAT("tomcat", "TomcatServletWebServerFactory"),
    TOMCAT_VIRTUAL("tomcat", "TomcatServletWebServerFactory"),
    JETTY("jetty", "JettyServletWebServerFactory"),
    JETTY_VIRTUAL("jetty", "JettyServletWebServerFactory"),
    NETTY("netty", "NettyReactiveWebServerFactory");

    private final String library;
    private final String factory;

    Server(String library, String factory) {
        this.library = library;
        this.factory = factory;
    }

    boolean isServlet() {
        return this != NETTY;
    }

    SpringApplicationBuilder application(Class<?>... beans) {
        boolean virtual = name().endsWith("VIRTUAL");
        assumeTrue(!virtual || Runtime.version().feature() >= 21, "Virtual threads need Java 21.");
        return App.with(beans)
                .web(isServlet() ? WebApplicationType.SERVLET : WebApplicationType.REACTIVE)
                .properties(
                        "server.shutdown=immediate",
                        "spring.threads.virtual.enabled=" + virtual,
                        "server-library=" + library)
                .initializers(context -> ((GenericApplicationContext) context).registerBean(factoryClass()));
    }

    /** Boot 4 moved these classes. */
    private Class<?> factoryClass() {
        return Stream.of("web.embedded." + library, library + ".servlet", "reactor.netty")
                .map(home -> "org.springframework.boot." + home + "." + factory)
                .filter(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .findFirst()
                .orElseThrow();
    }
}
