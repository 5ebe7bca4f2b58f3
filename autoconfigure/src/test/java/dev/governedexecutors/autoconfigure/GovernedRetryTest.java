package dev.governedexecutors.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;

/** Spring's {@code @Retryable} is new in Boot 4, so this case is not in the module that also runs on 3.5. */
class GovernedRetryTest {
    @EnableResilientMethods(proxyTargetClass = true)
    static class Flaky {
        private final AtomicInteger tries = new AtomicInteger();

        @Retryable(delay = 0)
        @Governed("pricing")
        public int quote() {
            if (tries.incrementAndGet() < 3) {
                throw new IllegalStateException();
            }
            return tries.get();
        }
    }

    @Test
    void eachTryIsACallOfItsOwnSoNoSlotIsHeldBetweenThem() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(GovernedExecutorsAutoConfiguration.class))
                .withUserConfiguration(Flaky.class)
                .withPropertyValues("executors.pools.pricing.max-size=1")
                .run(context -> {
                    assertThat(context.getBean(Flaky.class).quote()).isEqualTo(3);

                    var tasks = context.getBean("pricing", GovernedExecutor.class)
                            .snapshot()
                            .tasks();
                    assertThat(tasks.failed()).isEqualTo(2);
                    assertThat(tasks.succeeded()).isOne();
                });
    }
}
