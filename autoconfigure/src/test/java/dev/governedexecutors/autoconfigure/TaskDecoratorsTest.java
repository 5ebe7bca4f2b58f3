package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;

class TaskDecoratorsTest {
    private final ApplicationContextRunner runner =
            application("pools.a.max-size=1").withUserConfiguration(Decorators.class);

    static class Decorators {
        final List<String> entered = new CopyOnWriteArrayList<>();

        @Bean
        @Order(2)
        TaskDecorator second() {
            return noting("second");
        }

        @Bean
        @Order(1)
        TaskDecorator first() {
            return noting("first");
        }

        private TaskDecorator noting(String name) {
            return task -> () -> {
                entered.add(name);
                task.run();
            };
        }
    }

    private static List<String> enteredIn(ApplicationContext context) {
        pool(context, "a").submit(() -> {}).join();
        return context.getBean(Decorators.class).entered;
    }

    @Test
    void allApplyInTheOrderThatSpringComposesThem() {
        runner.run(context -> assertThat(enteredIn(context)).containsExactly("second", "first"));
    }

    @Test
    void aPoolCanNameItsOwn() {
        runner.withPropertyValues("executors.pools.a.task-decorators=second,first")
                .run(context -> assertThat(enteredIn(context)).containsExactly("first", "second"));
    }

    @Test
    void anEmptyListAppliesNone() {
        runner.withPropertyValues("executors.pools.a.task-decorators=")
                .run(context -> assertThat(enteredIn(context)).isEmpty());
    }

    @Test
    void springsContextPropagatingDecoratorIsLeftOut() {
        application("pools.a.max-size=1")
                .withBean(ContextPropagatingTaskDecorator.class, ContextPropagatingTaskDecorator::new)
                .run(context -> assertThat(pool(context, "a")
                                .submit(() -> Thread.currentThread().getStackTrace())
                                .join())
                        .noneMatch(frame -> frame.getClassName().contains("ContextSnapshot")));
    }

    @Test
    void anUnknownNameStopsStartUpAndTheKnownOnesAreListed() {
        runner.withPropertyValues("executors.pools.a.task-decorators=frist")
                .run(context -> assertThat(report(context))
                        .contains("executors.pools.a.task-decorators", "'frist'", "first", "second"));
    }

    @Test
    void soDoesOneInTheDefaultsThatNoDeclaredPoolUses() {
        runner.withPropertyValues("executors.defaults.task-decorators=frist", "executors.pools.a.task-decorators=first")
                .run(context -> assertThat(report(context)).contains("executors.defaults.task-decorators", "'frist'"));
    }
}
