package dev.governedexecutors.docs;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.annotation.EnableAsync;

/** An application with the starter and no web server, in which the manual's examples run. */
@EnableAutoConfiguration
@EnableAsync
final class ExampleApplication {
    private ExampleApplication() {}

    /** Starts it with a file from {@code src/test/resources/examples} as its {@code application.yml}. */
    static ApplicationContextRunner with(String yaml, Class<?>... beans) {
        return new ApplicationContextRunner()
                .withPropertyValues("spring.config.location=classpath:examples/" + yaml)
                .withInitializer(new ConfigDataApplicationContextInitializer())
                .withUserConfiguration(beans)
                .withUserConfiguration(ExampleApplication.class);
    }
}
