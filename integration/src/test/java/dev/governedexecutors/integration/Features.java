package dev.governedexecutors.integration;

import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;

/** Keeps the auto-configuration of each library out of an application, unless the property {@code features} names it. */
public final class Features implements AutoConfigurationImportFilter, EnvironmentAware {
    private static final Map<String, String> PACKAGES = Map.of(
            "jdbc",
            ".*\\.(jdbc|sql|transaction|dao|persistence)\\..*",
            "jpa",
            ".*\\.(jpa|orm|hibernate|data)\\..*",
            "modulith",
            ".*\\.modulith\\..*",
            "actuator",
            "org.*\\.(actuate|micrometer|health)\\..*",
            "kafka",
            "org.springframework.*\\.kafka\\..*",
            "batch",
            "org.springframework.*\\.batch\\..*",
            "integration",
            "org.springframework.*\\.integration\\..*",
            "grpc",
            "org.springframework.*\\.grpc\\..*",
            "never",
            ".*\\.(r2dbc|jms|security|cache)\\..*");

    private List<String> wanted;
    private String unwantedServers;

    @Override
    public void setEnvironment(Environment environment) {
        wanted = List.of(environment.getProperty("features", "").split(",", -1));
        unwantedServers = "org\\.springframework\\.boot\\.(reactor\\.)?("
                + "tomcat|jetty|netty".replaceAll(environment.getProperty("server-library", "tomcat|netty"), "none")
                + ")\\..*";
    }

    @Override
    public boolean[] match(String[] classes, AutoConfigurationMetadata metadata) {
        boolean[] matches = new boolean[classes.length];
        for (int i = 0; i < classes.length; i++) {
            String name = classes[i];
            matches[i] = name != null
                    && !name.matches(unwantedServers)
                    && PACKAGES.keySet().stream()
                            .allMatch(feature -> wanted.contains(feature) || !name.matches(PACKAGES.get(feature)));
        }
        return matches;
    }
}
