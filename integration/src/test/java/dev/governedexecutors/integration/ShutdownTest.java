package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.autoconfigure.GovernedExecutors;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** What a closing context waits for. The timeout is an hour unless a test says otherwise. */
@ExtendWith(OutputCaptureExtension.class)
class ShutdownTest {
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

    @BeforeEach
    void forget() {
        EVENTS.clear();
    }

    static class Store {
        private final Thread closer = Thread.currentThread();

        /** Is slow enough for the store to close first, unless somebody waits. */
        @Async("work")
        void write(String text) {
            until(() -> closer.getState() == Thread.State.TIMED_WAITING || EVENTS.contains("store closed"));
            EVENTS.add(text);
        }

        @PreDestroy
        void close() {
            EVENTS.add("store closed");
        }
    }

    static class Buffer extends LifecycleParityTest.PhaseZero {
        private final Store store;

        Buffer(Store store) {
            this.store = store;
        }

        @Override
        void started() {}

        @Override
        void stopped() {
            store.write("from stop");
        }

        @PreDestroy
        void flush() {
            store.write("from destroy");
        }
    }

    @Test
    void tasksFromStopAndPreDestroyRunBeforeTheBeansThatTheyUseAreDestroyed() {
        Side.POOL.start(Store.class, Buffer.class).close();

        assertThat(EVENTS).containsExactly("from stop", "from destroy", "store closed");
    }

    @Test
    void aLongLivedTaskIsNotWaitedForButInterrupted(CapturedOutput output) {
        App app = Side.POOL.start();
        Gate loop = new Gate();
        app.pool("work").longLived().execute(loop);
        loop.awaitArrivals(1);

        app.close();

        assertThat(loop.wasInterrupted()).isTrue();
        assertThat(output).doesNotContain("ERROR");
    }

    @Test
    void aTaskCanCloseTheContextAndIsNotInterrupted() throws Exception {
        App app = Side.POOL.start();

        assertThat(result(app.pool("work").submit(() -> {
                    app.close();
                    return Thread.currentThread().isInterrupted();
                })))
                .isFalse();
    }

    static class Exiting {
        public static void main(String[] arguments) {
            App app = Side.POOL.start();
            app.context().registerShutdownHook();
            app.pool("work").execute(() -> System.exit(3));
        }
    }

    @Test
    void aTaskCanExitTheProcess() throws Exception {
        assertThat(Jvm.run(List.of(), Jvm.CLASS_PATH, Exiting.class).status()).isEqualTo(3);
    }

    static class SecondName {
        @Bean
        ExecutorService legacy(@Qualifier("work") GovernedExecutor work) {
            return work;
        }
    }

    @Test
    void aSecondNameForAPoolDoesNotWaitForATaskThatIgnoresItsInterrupt() {
        App app = App.start(App.with(SecondName.class), "executors.pools.work.shutdown-timeout=0s");
        GovernedExecutor work = app.pool("work");
        CompletableFuture<Void> release = new CompletableFuture<>();
        work.execute(release::join);
        until(() -> !work.running(1).isEmpty());

        app.close();

        assertThat(work.isShutdown()).isTrue();
        release.complete(null);
    }

    @Test
    void springsLimitForAPhaseNeitherRefusesNorShortensTheDrain() {
        App app = App.start(
                App.with(Store.class),
                "spring.lifecycle.timeout-per-shutdown-phase=0s",
                "executors.pools.work.max-size=1",
                "executors.pools.patient.shutdown-timeout=1h");
        assertThat(app.pool("work").settings().shutdownTimeout()).hasSeconds(20);
        app.bean(Store.class).write("written");

        app.close();

        assertThat(EVENTS).containsExactly("written", "store closed");
    }

    @Test
    void springsOwnExecutorCanHandWorkToAPoolWhileItAwaitsTermination() throws Exception {
        App app = App.start(
                App.with(),
                "spring.task.execution.shutdown.await-termination=true",
                "spring.task.execution.shutdown.await-termination-period=1h",
                "executors.pools.work.max-size=1");
        ThreadPoolTaskExecutor springs = app.bean(ThreadPoolTaskExecutor.class);
        GovernedExecutor work = app.pool("work");
        Future<String> handedOver = springs.submit(() -> {
            until(springs.getThreadPoolExecutor()::isShutdown);
            return work.submit(() -> "ran").join();
        });

        app.close();

        assertThat(result(handedOver)).isEqualTo("ran");
    }

    @Test
    void librariesThatShutTheirExecutorDownLeaveADeclaredPoolRunning(CapturedOutput output) throws Exception {
        try (App app = Side.POOL.start()) {
            GovernedExecutor work = app.pool("work");
            reactor.core.scheduler.Schedulers.fromExecutorService(work).dispose();
            reactor.core.scheduler.Schedulers.fromExecutor(work).dispose();
            app.bean(GovernedExecutors.class).find("work").orElseThrow().shutdownNow();
            Thread closer = Thread.currentThread();
            try (work) {
                work.execute(() -> {
                    until(() -> closer.getState() == Thread.State.TIMED_WAITING);
                    EVENTS.add("ran before close returned");
                });
            }

            assertThat(EVENTS).hasSize(1);
            assertThat(result(work.submit(() -> work.awaitTermination(1, TimeUnit.HOURS))))
                    .isTrue();
            assertThat(output).containsOnlyOnce("Pool 'work' ignored a shutdown from reactor.core");
        }
    }
}
