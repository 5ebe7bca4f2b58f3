package dev.governedexecutors.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

class MigrationTest {

    @Test
    void theMigratedPoolGrowsRefusesAndNamesItsThreadsAsTheOldOneDid() {
        try (var old = new AnnotationConfigApplicationContext(Before.class)) {
            ThreadPoolTaskExecutor executor = old.getBean("mail", ThreadPoolTaskExecutor.class);
            Overload before = overload(executor, executor::getPoolSize);
            assertThat(before.refused()).isEqualTo(7);

            ExampleApplication.with("migrated.yml").run(context -> {
                GovernedExecutor pool = context.getBean("mail", GovernedExecutor.class);
                assertThat(overload(
                                context.getBean("mail", AsyncTaskExecutor.class),
                                () -> pool.snapshot().poolSize()))
                        .isEqualTo(before);
            });
        }
    }

    /** Submits 25 tasks that block. */
    private static Overload overload(AsyncTaskExecutor executor, IntSupplier poolSize) {
        CompletableFuture<Void> release = new CompletableFuture<>();
        Set<String> threads = ConcurrentHashMap.newKeySet();
        List<Integer> sizes = new ArrayList<>();
        int refused = 0;
        try {
            for (int task = 0; task < 25; task++) {
                try {
                    executor.execute(() -> {
                        threads.add(Thread.currentThread().getName());
                        release.join();
                    });
                } catch (TaskRejectedException expected) {
                    refused++;
                }
                await().pollInterval(Duration.ofMillis(2)).until(() -> threads.size() == poolSize.getAsInt());
                sizes.add(poolSize.getAsInt());
            }
            return new Overload(sizes, refused, Set.copyOf(threads));
        } finally {
            release.complete(null);
        }
    }

    private record Overload(List<Integer> sizes, int refused, Set<String> threads) {}

    static class Before {
        @Bean
        ThreadPoolTaskExecutor mail() {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setCorePoolSize(2);
            executor.setMaxPoolSize(8);
            executor.setQueueCapacity(10);
            return executor;
        }
    }
}
