package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.SchedulingAwareRunnable;

class LongLivedTest {

    record Loop(boolean isLongLived, CompletableFuture<Void> stop) implements SchedulingAwareRunnable {
        @Override
        public void run() {
            stop.join();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rejection-policy=abort",
                "rejection-policy=caller-runs",
                "rejection-policy=discard",
                "rejection-policy=discard-oldest",
                "rejection-policy=block",
                "deadline-header=X-Deadline"
            })
    void onePollLoopMoreThanThereAreSlotsIsRefusedHoweverItIsSubmitted(String setting) {
        application("pools.kafka.max-size=2", "pools.kafka." + setting).run(context -> {
            GovernedTaskExecutor pool = pool(context, "kafka");
            Loop loop = new Loop(true, new CompletableFuture<>());
            try {
                pool.submitCompletable(loop);
                pool.execute(loop);
                List<Consumer<Runnable>> ways = List.of(
                        pool::execute,
                        pool::submit,
                        pool::submitCompletable,
                        task -> pool.submit(task, "done"),
                        pool.withPriority(1).withTenant("a")::execute,
                        pool.withDeadline(Duration.ofHours(1))::submit);
                for (Consumer<Runnable> way : ways) {
                    assertThatThrownBy(() -> way.accept(loop)).isInstanceOf(TaskRejectedException.class);
                }
                assertThat(pool.tryExecute(loop)).isFalse();
                pool.execute(new Loop(false, loop.stop()));
                assertThat(pool.snapshot().active()).isEqualTo(2);
                assertThat(pool.snapshot().queued()).isOne();
            } finally {
                loop.stop().complete(null);
            }
        });
    }
}
