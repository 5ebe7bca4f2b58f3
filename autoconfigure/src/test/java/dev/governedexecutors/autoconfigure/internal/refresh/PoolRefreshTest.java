package dev.governedexecutors.autoconfigure.internal.refresh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.Setting;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import dev.governedexecutors.autoconfigure.GovernedExecutorsAutoConfiguration;
import dev.governedexecutors.autoconfigure.internal.settings.SettingOrigins;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;

@ExtendWith(OutputCaptureExtension.class)
class PoolRefreshTest {
    private ConfigurableApplicationContext context;

    @Test
    void aRemovedKeyReturnsToItsDefaultAndAChangedOneHasItsNewOrigin() {
        given("a.queue-capacity=7 a.max-size=2", () -> {
            refresh("a.max-size=3");

            assertThat(pool("a").settings().queueCapacity()).isEqualTo(100);
            assertThat(pool("a").settings().maxSize()).isEqualTo(3);
            assertThat(origin(Setting.QUEUE_CAPACITY)).isEqualTo("built-in default");
            assertThat(origin(Setting.MAX_SIZE)).isEqualTo("file:1");
        });
    }

    @Test
    void aSizeThatWasNeverDeclaredFollowsCoreSizeAsItWouldAtTheNextStart() {
        given("a.core-size=4", () -> {
            refresh("a.core-size=6");

            assertThat(pool("a").settings().maxSize()).isEqualTo(6);
        });
    }

    @Test
    void aPoolBuiltInCodeTakesTheDefaultsOfTheLastAcceptedRefresh() {
        given("a.max-size=2", () -> {
            GovernedExecutors executors = context.getBean(GovernedExecutors.class);
            assertThat(executors.builder("b").settings().queueCapacity()).isEqualTo(100);

            refresh("a.max-size=2\nexecutors.defaults.queue-capacity=7");
            refresh("a.max-size=0\nexecutors.defaults.queue-capacity=9");

            assertThat(executors.builder("b").settings().queueCapacity()).isEqualTo(7);
        });
    }

    @Test
    void aBadRefreshChangesNoPoolAndSaysWhere(CapturedOutput log) {
        given("a.max-size=2 b.max-size=2", () -> {
            refresh("a.max-size=5 b.keep-alive=60");

            assertThat(pool("a").settings().maxSize()).isEqualTo(2);
            assertThat(log)
                    .contains("A refresh was refused", "executors.pools.b.keep-alive (file:2) is 60, with no unit");
        });
    }

    @Test
    void aChangeByHandOutlastsARefreshAndAConflictWithItRefusesAll(CapturedOutput log) {
        given("a.max-size=8 b.max-size=2", () -> {
            pool("a").reconfigure(settings -> settings.maxSize(3));
            refresh("a.max-size=8 b.max-size=4");
            refresh("b.max-size=1 a.max-size=8 a.core-size=6");

            assertThat(pool("a").settings().maxSize()).isEqualTo(3);
            assertThat(origin(Setting.MAX_SIZE)).isEqualTo("changed live");
            assertThat(pool("b").settings().maxSize()).isEqualTo(4);
            assertThat(log).contains("a.core-size (file:3) is 6, above max-size 3");
        });
    }

    @Test
    void soDoesAChangeThatABeanMadeDuringStartUp() {
        runner("a.max-size=8")
                .withBean(
                        "resizer",
                        InitializingBean.class,
                        () -> () -> context.getBean("a", GovernedExecutor.class)
                                .reconfigure(settings -> settings.maxSize(3)))
                .run(started -> {
                    refresh("a.max-size=8");

                    assertThat(pool("a").settings().maxSize()).isEqualTo(3);
                    assertThat(origin(Setting.MAX_SIZE)).isEqualTo("changed live");
                });
    }

    @ParameterizedTest
    @CsvSource({"observe, false", "ungoverned, fail", "enabled, false", "inline, true"})
    void aGeneralKeyNeedsARestart(String key, String value, CapturedOutput log) {
        given("a.max-size=2", () -> {
            refresh("a.max-size=2\nexecutors." + key + "=" + value);

            assertThat(log).contains("executors." + key + " (file:2) has changed");
        });
    }

    @Test
    void whatNeedsARestartIsNamedAndTheRestIsApplied(CapturedOutput log) {
        given("a.max-size=2 b.max-size=2", () -> {
            refresh("a.max-size=5 a.daemon=true c.max-size=1");

            assertThat(pool("a").settings().maxSize()).isEqualTo(5);
            assertThat(pool("a").settings().daemon()).isFalse();
            assertThat(log)
                    .contains("a.daemon (file:2) has changed", "pools.b was removed", "pools.c (file:3) was added");
        });
    }

    @Test
    void connectionsCanMoveBetweenPoolsButNotMultiply(CapturedOutput log) {
        given(limited(2, 8), () -> {
            refresh(limited(8, 2));
            refresh(limited(7, 4));
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            context.getBean("b", GovernedExecutor.class).reconfigure(settings -> settings.maxSize(3)))
                    .withMessageContaining("has 10 connections, but its pools can run 11 tasks at once (a 8, b 3)");

            assertThat(pool("a").settings().maxSize()).isEqualTo(8);
            assertThat(pool("b").settings().maxSize()).isEqualTo(2);
            assertThat(log).contains("(a 7, b 4)");
        });
    }

    @Test
    void ofTwoPoolsThatRaceForTheLastConnectionsOneGetsThem() {
        given(limited(4, 4), () -> {
            for (int round = 0; round < 100; round++) {
                CyclicBarrier together = new CyclicBarrier(2);
                List<String> names = List.of("a", "b");
                var attempts = names.stream()
                        .map(name -> pool(name)
                                .submit(() -> {
                                    together.await();
                                    pool(name).reconfigure(settings -> settings.maxSize(6));
                                    return true;
                                })
                                .exceptionally(refused -> false))
                        .toList();

                assertThat(attempts).extracting(attempt -> attempt.join()).containsExactlyInAnyOrder(true, false);
                names.forEach(name -> pool(name).reconfigure(settings -> settings.maxSize(4)));
            }
        });
    }

    private static String limited(int a, int b) {
        return "a.limited-by=db b.limited-by=db a.max-size=" + a + " b.max-size=" + b;
    }

    private void given(String keys, ThrowingCallable test) {
        runner(keys).run(started -> test.call());
    }

    private ApplicationContextRunner runner(String keys) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        GovernedExecutorsAutoConfiguration.class, PoolRefreshAutoConfiguration.class))
                .withBean("db", HikariDataSource.class, HikariDataSource::new)
                .withInitializer(starting -> {
                    context = starting;
                    write(keys);
                });
    }

    private void refresh(String keys) {
        write(keys);
        context.publishEvent(new EnvironmentChangeEvent(context, Set.of()));
    }

    /** Replaces the properties file with one that has each of these on a line, under {@code executors.pools}. */
    private void write(String keys) {
        byte[] file = ("executors.pools." + keys.replace(" ", "\nexecutors.pools.") + "\n").getBytes(UTF_8);
        try {
            var source = new PropertiesPropertySourceLoader().load("file", new ByteArrayResource(file) {
                @Override
                public String getFilename() {
                    return "file";
                }
            });
            context.getEnvironment().getPropertySources().addLast(source.get(0));
        } catch (IOException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    private GovernedExecutor pool(String name) {
        return context.getBean(GovernedExecutors.class).find(name).orElseThrow();
    }

    private String origin(Setting setting) {
        return context.getBean(SettingOrigins.class).of(pool("a").settings(), setting);
    }
}
