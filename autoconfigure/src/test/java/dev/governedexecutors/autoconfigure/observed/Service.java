package dev.governedexecutors.autoconfigure.observed;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An application on a real server, Tomcat for MVC and Netty for WebFlux, and a client for it. */
public record Service(ConfigurableApplicationContext context) implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Service start(WebApplicationType stack, List<Class<?>> beans, String... properties) {
        return new Service(new SpringApplicationBuilder(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(stack)
                .registerShutdownHook(false)
                .properties("server.port=0", "server.address=127.0.0.1", "spring.main.banner-mode=off")
                .properties("spring.reactor.netty.shutdown-quiet-period=0s")
                .properties(properties)
                .run());
    }

    public GovernedExecutor pool(String name) {
        return context.getBean(GovernedExecutors.class).find(name).orElseThrow();
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return get(path, "*/*");
    }

    public HttpResponse<String> get(String path, String accept) throws IOException, InterruptedException {
        return send(path, HttpRequest.newBuilder().header("Accept", accept));
    }

    public HttpResponse<String> post(String path, String json) throws IOException, InterruptedException {
        return send(
                path,
                HttpRequest.newBuilder()
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private int portFor(String path) {
        return path.contains("/actuator")
                ? context.getEnvironment().getProperty("local.management.port", Integer.class, port())
                : port();
    }

    private HttpResponse<String> send(String path, HttpRequest.Builder builder)
            throws IOException, InterruptedException {
        HttpRequest request = builder.uri(URI.create("http://127.0.0.1:" + portFor(path) + path))
                .timeout(Duration.ofSeconds(60))
                .build();
        return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Application {
        @Bean
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }
    }
}
