package dev.governedexecutors.autoconfigure.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTest {
    private final SpringApplication application = new SpringApplication(Checked.class);

    @TempDir
    Path folder;

    static class Checked {
        final Declarations declarations;

        Checked(ConfigurableEnvironment environment) {
            declarations = Declarations.bind(environment);
            if (!declarations.faults().isEmpty()) {
                throw new WrongSettingsException(declarations.faults());
            }
        }
    }

    private Declarations start(String yaml, String argument) throws IOException {
        Path file = Files.writeString(folder.resolve("application.yml"), yaml);
        application.setWebApplicationType(WebApplicationType.NONE);
        try (ConfigurableApplicationContext context = application.run("--spring.config.location=" + file, argument)) {
            return context.getBean(Checked.class).declarations;
        }
    }

    @Test
    void oneReportTakesThePlaceOfTheStackTrace(CapturedOutput output) {
        assertThatThrownBy(() -> start("executors.pools.a.max-threads: 4", "--executors.pools.a.keep-alive=60"))
                .hasRootCauseInstanceOf(WrongSettingsException.class);

        assertThat(output.getAll())
                .containsSubsequence(
                        "APPLICATION FAILED TO START",
                        "have 2 faults",
                        "executors.pools.a.max-threads (application.yml:1) is not a setting. Did you mean max-size?",
                        "executors.pools.a.keep-alive (command line) is 60, with no unit")
                .doesNotContain("\tat ");
    }

    @Test
    void activeProfilesAndPrefixedVariablesApply() throws IOException {
        application.setEnvironmentPrefix("shop");
        application.setEnvironment(new StandardEnvironment() {
            @Override
            public Map<String, Object> getSystemEnvironment() {
                return Map.of("SHOP_EXECUTORS_POOLS_MAIL_CORESIZE", "2", "EXECUTORS_POOLS_OTHER_MAXSIZE", "1");
            }
        });

        Map<String, DeclaredPool> pools =
                start("""
                        executors.pools.mail.max-size: 4
                        ---
                        spring.config.activate.on-profile: prod
                        executors.pools.mail.max-size: 9
                        executors.pools: { sms: {} }
                        ---
                        spring.config.activate.on-profile: test
                        executors.pools.wrong.max-threads: 1
                        executors.pools.inactive: {}
                        """, "--spring.profiles.active=prod").pools();

        assertThat(pools).containsOnlyKeys("mail", "sms");
        assertThat(pools.get("mail").builder().settings().maxSize()).isEqualTo(9);
        assertThat(pools.get("mail").builder().settings().coreSize()).isEqualTo(2);
    }
}
