package dev.governedexecutors.sample;

import com.github.dockerjava.api.model.PortBinding;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The database of {@code compose.yml}, on a free loopback port. */
final class Postgres implements AutoCloseable {
    private static final String NAME = "reports";

    private final GenericContainer<?> container = new GenericContainer<>("postgres:15");

    Postgres() {
        container
                .withEnv("POSTGRES_DB", NAME)
                .withEnv("POSTGRES_USER", NAME)
                .withEnv("POSTGRES_PASSWORD", NAME)
                .withExposedPorts(5432)
                .withCreateContainerCmdModifier(
                        create -> create.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::5432")))
                // The first is of the server that creates the database.
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2))
                .start();
    }

    /** Starts the service on this database and a free port. */
    List<String> serviceArguments() {
        return List.of("--spring.profiles.active=postgres", "--POSTGRES_PORT=" + port(), "--server.port=0");
    }

    DataSource dataSource() {
        return new DriverManagerDataSource("jdbc:postgresql://127.0.0.1:" + port() + "/" + NAME, NAME, NAME);
    }

    long rows(String table, long account) {
        return JdbcClient.create(dataSource())
                .sql("select count(*) from " + table + " where account = ?")
                .param(account)
                .query(Long.class)
                .single();
    }

    void whileFrozen(Runnable action) {
        container
                .getDockerClient()
                .pauseContainerCmd(container.getContainerId())
                .exec();
        try {
            action.run();
        } finally {
            container
                    .getDockerClient()
                    .unpauseContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    private int port() {
        return container.getMappedPort(5432);
    }

    @Override
    public void close() {
        container.stop();
    }
}
