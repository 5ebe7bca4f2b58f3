package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.annotation.Async;

@ExtendWith(OutputCaptureExtension.class)
class AsyncNamesTest {
    private final ApplicationContextRunner runner =
            application("pools.month-end.max-size=1").withUserConfiguration(Wiring.PlainAsync.class);

    static class OnMethod {
        @Async("typo")
        void run() {}
    }

    @Async("typo")
    static class OnClass {
        void run() {}
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Async("typo")
    @interface InBackground {}

    static class Composed {
        @InBackground
        void run() {}
    }

    static class Placeholder {
        @Async("${absent:typo}")
        void run() {}
    }

    @Lazy
    static class NeverCreated extends OnMethod {}

    static class BehindAnInterface {
        @Bean
        Runnable job() {
            return new Job();
        }

        static class Job implements Runnable {
            @Async("typo")
            @Override
            public void run() {}
        }
    }

    static class Unresolvable {
        @Async("${absent}")
        void run() {}
    }

    @Async("overriddenEverywhere")
    static class Right {
        @Async("month-end")
        void name() {}

        @Async("monthEnd")
        void alias() {}

        @Async("${absent:month-end}")
        void placeholder() {}

        @Async("${absent:}")
        void plain() {}

        @Async("#{'month' + 'End'}")
        void expression() {}

        @Async("fast")
        void qualifier() {}
    }

    static class QualifiedExecutor {
        @Bean
        @Qualifier("fast")
        Executor other() {
            return Runnable::run;
        }
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                OnMethod.class,
                OnClass.class,
                Composed.class,
                Placeholder.class,
                NeverCreated.class,
                BehindAnInterface.class
            })
    void aNameThatIsNoBeanStopsStartUp(Class<?> bean) {
        runner.withUserConfiguration(bean)
                .run(context -> assertThat(report(context)).contains("AsyncNamesTest$", "names 'typo'", "month-end"));
    }

    @Test
    void aBeanThatIsNoExecutorStopsStartUp() {
        runner.withBean(OnMethod.class)
                .withBean("typo", StringBuilder.class, StringBuilder::new)
                .run(context -> assertThat(report(context)).contains("names 'typo'"));
    }

    @Test
    void aPlaceholderWithNoValueStopsStartUp() {
        runner.withBean(Unresolvable.class)
                .run(context -> assertThat(report(context)).contains("Unresolvable.run", "${absent}"));
    }

    @Test
    void everyNameThatSpringWouldFindPasses() {
        runner.withUserConfiguration(Right.class, QualifiedExecutor.class).run(context -> {
            Right right = context.getBean(Right.class);
            right.name();
            right.alias();
            right.placeholder();
            right.expression();
            assertThat(tasks(pool(context, "month-end")).succeeded()).isEqualTo(4);
        });
    }

    @Test
    void faultsInSettingsAndInTheirBeansShareOneReport() {
        runner.withUserConfiguration(QualifiedExecutor.class)
                .withPropertyValues(
                        "executors.pools.month-end.queue-capacity=-1",
                        "executors.pools.month-end.task-decorators=nobody",
                        "executors.pools.other.max-size=1")
                .run(context -> assertThat(report(context)).contains("queue-capacity", "'nobody'", "is taken"));
    }

    @Test
    void namingAPoolWithoutEnableAsyncGetsAWarning(CapturedOutput output) {
        application("pools.typo.max-size=1")
                .withBean(OnMethod.class)
                .run(context -> assertThat(output).contains("OnMethod.run", "@EnableAsync"));
    }
}
