package dev.governedexecutors.internal.executor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.GovernedScheduler;
import dev.governedexecutors.PoolKind;
import dev.governedexecutors.internal.queue.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the engine's calls and loop turns in each hold of a lock, with queues of two lengths. */
class LockedStepsTest {

    @ParameterizedTest
    @ValueSource(strings = {"plain", "views", "deadlines", "blocked", "schedules"})
    void noHoldGrowsWithTheQueue(String shape) throws Exception {
        BiConsumer<String, Integer> work = new InstrumentedEngine().instantiate(Work.class);
        Probe.reset(Long.MAX_VALUE, 0);
        work.accept(shape, 6_000);
        long few = Probe.mostSteps();

        work.accept(shape, 60_000);

        assertThat(few).isPositive();
        assertThat(Probe.mostSteps()).isLessThan(few * 3 / 2);
    }

    /** Loaded beside the instrumented engine. Fills a pool, works on it, and empties it in one go. */
    public static final class Work implements BiConsumer<String, Integer> {
        @Override
        public void accept(String shape, Integer tasks) {
            for (String ending : List.of("time", "shutdown", "shutdownNow")) {
                ManualWorkers engine = new ManualWorkers(GovernedExecutor.builder("long")
                        .kind(shape.equals("schedules") ? PoolKind.SCHEDULED : PoolKind.PLATFORM)
                        .maxSize(4)
                        .queueCapacity(shape.equals("blocked") ? 2 : 1_000_000));
                for (int i = 0; i < tasks; i++) {
                    submit(engine, shape, i);
                }
                engine.pool.withPriority(1).tryExecute(() -> {});
                IntStream.range(0, 100).forEach(engine::step);
                if (ending.equals("time")) {
                    engine.clock.skip(Duration.ofHours(2));
                    engine.clock.advance(Duration.ZERO);
                } else if (ending.equals("shutdown")) {
                    engine.pool.shutdown();
                } else {
                    engine.pool.shutdownNow();
                }
            }
        }

        private static void submit(ManualWorkers engine, String shape, int number) {
            Runnable task = () -> {};
            Pool pool = engine.pool;
            switch (shape) {
                case "plain" -> pool.submit(task);
                case "views" ->
                    pool.withKey(number / 2)
                            .withPriority(number % 1_000)
                            .withTenant(number)
                            .submit(task);
                case "deadlines" ->
                    pool.withDeadline(Duration.ofHours(1).minusMillis(number % 997))
                            .submit(task);
                case "blocked" -> engine.submitOrBlock(task, TaskOptions.NONE.withKey(number % 2));
                default -> ((GovernedScheduler) pool).schedule(task, 100 + number % 997, SECONDS);
            }
        }
    }
}
