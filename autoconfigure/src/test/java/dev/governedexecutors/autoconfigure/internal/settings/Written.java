package dev.governedexecutors.autoconfigure.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.PoolSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Settings as a user wrote them, loaded by Boot's own loaders. Each source added overrides those before it. */
final class Written {
    private final ConfigurableEnvironment environment = new AbstractEnvironment() {};

    static Written yaml(String text) {
        return new Written().file("application.yml", text);
    }

    static Written properties(String... lines) {
        return new Written().file("application.properties", String.join("\n", lines) + "\n");
    }

    Written file(String name, String text) {
        PropertySourceLoader loader =
                name.endsWith(".yml") ? new YamlPropertySourceLoader() : new PropertiesPropertySourceLoader();
        try {
            loader.load(name, new ByteArrayResource(text.getBytes(UTF_8)) {
                        @Override
                        public String getFilename() {
                            return name;
                        }
                    })
                    .forEach(this::source);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Written variables(String... assignments) {
        Map<String, Object> variables = new LinkedHashMap<>();
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            variables.put(sides[0], sides[1]);
        }
        return source(new SystemEnvironmentPropertySource("systemEnvironment", variables));
    }

    Written source(PropertySource<?> source) {
        environment.getPropertySources().addFirst(source);
        return this;
    }

    Declarations bind() {
        ConfigurationPropertySources.attach(environment);
        return Declarations.bind(environment);
    }

    List<String> faults() {
        return bind().faults().stream().map(SettingFault::toString).toList();
    }

    /** The pools, which must have no faults. */
    Map<String, DeclaredPool> pools() {
        Declarations declarations = bind();
        assertThat(declarations.faults()).isEmpty();
        return declarations.pools();
    }

    PoolSettings settings(String pool) {
        return pools().get(pool).builder().settings();
    }
}
