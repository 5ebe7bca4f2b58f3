package dev.governedexecutors.autoconfigure.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.autoconfigure.actuator.ExecutorsEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ExposureHintTest {
    private static final String INCLUDE = "management.endpoints.web.exposure.include";
    private static final String[] POOLS = {"executors.pools.a.max-size=1", "executors.pools.b.max-size=1"};
    private static final AutoConfigurations OURS =
            AutoConfigurations.of(GovernedExecutorsAutoConfiguration.class, ExecutorsEndpointAutoConfiguration.class);

    private final WebApplicationContextRunner web = new WebApplicationContextRunner().withConfiguration(OURS);

    @Test
    void theEndpointIsOffByDefaultAndOneLineSaysWhatToSet(CapturedOutput log) {
        web.withPropertyValues(POOLS).run(context -> assertThat(context).doesNotHaveBean(ExecutorsEndpoint.class));

        assertThat(log).containsOnlyOnce("list 'executors' in " + INCLUDE).doesNotContain("access=read-only");
    }

    @Test
    void theHintNamesAccessWhenThatIsWhatIsMissing(CapturedOutput log) {
        web.withPropertyValues(POOLS)
                .withPropertyValues(INCLUDE + "=*", "management.endpoints.access.default=NONE")
                .run(context -> assertThat(log).contains("management.endpoint.executors.access=read-only"));
    }

    @Test
    void exposureOverJmxAloneStillGetsTheHint(CapturedOutput log) {
        web.withPropertyValues(POOLS)
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=*")
                .run(context -> assertThat(context).hasSingleBean(ExecutorsEndpoint.class));

        assertThat(log).contains(INCLUDE);
    }

    @Test
    void thereIsNoHintWhenExposedOrWithoutPoolsWebOrActuator(CapturedOutput log) {
        web.withPropertyValues(POOLS)
                .withPropertyValues(INCLUDE + "=health,executors")
                .run(context -> assertThat(context).hasSingleBean(ExecutorsEndpoint.class));
        web.run(context -> assertThat(context).hasNotFailed());
        new ApplicationContextRunner()
                .withConfiguration(OURS)
                .withPropertyValues(POOLS)
                .run(context -> assertThat(context).hasNotFailed());
        web.withPropertyValues(POOLS)
                .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate"))
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(log).doesNotContain(INCLUDE);
    }
}
