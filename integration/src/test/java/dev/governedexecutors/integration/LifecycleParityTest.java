package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static dev.governedexecutors.integration.Side.work;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.AsyncTaskExecutor;

/** The order of starting and stopping, on Spring's executor and on a pool. */
class LifecycleParityTest {
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

    @BeforeEach
    void forget() {
        EVENTS.clear();
    }

    abstract static class PhaseZero implements SmartLifecycle {
        private volatile boolean running;

        abstract void started();

        abstract void stopped();

        @Override
        public void start() {
            running = true;
            started();
        }

        @Override
        public void stop() {
            running = false;
            stopped();
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public int getPhase() {
            return 0;
        }
    }

    /** Its loop runs on the executor until the bean is told to stop. */
    static class Poller extends PhaseZero {
        private final Executor work;
        volatile Gate loop;
        private volatile CompletableFuture<Void> ended;

        Poller(@Qualifier("work") Executor work) {
            this.work = work;
        }

        @Override
        void started() {
            Gate gate = new Gate();
            loop = gate;
            ended = CompletableFuture.runAsync(
                    () -> {
                        gate.run();
                        EVENTS.add(gate.wasInterrupted() ? "interrupted" : "loop ended");
                    },
                    work);
        }

        @Override
        void stopped() {
            loop.open();
            // Spring's executor would not wait for it.
            ended.join();
        }
    }

    static class Database implements DisposableBean {
        @Override
        public void destroy() {
            EVENTS.add("database closed");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLoopIsToldToStopBeforeAnyoneWaitsForItAndRunsAgainAfterARestart(Side side) {
        App app = side.start(Database.class, Poller.class);
        Poller poller = app.bean(Poller.class);
        poller.loop.awaitArrivals(1);

        app.context().stop();
        app.context().start();
        poller.loop.awaitArrivals(1);
        app.close();

        assertThat(EVENTS).containsExactly("loop ended", "loop ended", "database closed");
    }

    @ParameterizedTest
    @EnumSource
    void soIsALoopThatBeganAfterStartUp(Side side) {
        App app = side.start(Database.class, Poller.class);
        Poller poller = app.bean(Poller.class);
        poller.stop();
        poller.start();
        poller.loop.awaitArrivals(1);

        app.close();

        assertThat(EVENTS).containsExactly("loop ended", "loop ended", "database closed");
    }

    static class Connections extends PhaseZero {
        @Override
        void started() {}

        @Override
        void stopped() {
            EVENTS.add("connections stopped");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRunningTaskEndsBeforeTheLifecycleBeansOfALowerPhaseStop(Side side) {
        App app = side.start(Connections.class);
        Thread closer = Thread.currentThread();
        CompletableFuture<Void> started = new CompletableFuture<>();
        app.context()
                .addApplicationListener(event -> EVENTS.add(event.getClass().getSimpleName()));
        work(app).execute(() -> {
            started.complete(null);
            until(() -> !EVENTS.isEmpty() && closer.getState() == Thread.State.TIMED_WAITING);
            EVENTS.add("task ended");
        });
        started.join();

        app.close();

        assertThat(EVENTS).containsExactly("ContextClosedEvent", "task ended", "connections stopped");
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatIsSubmittedWhileTheContextIsStoppedHasRunOnceItIsStarted(Side side) throws Exception {
        try (App app = side.start()) {
            app.context().stop();
            Future<String> future = work(app).submit(() -> "ran");
            app.context().start();

            assertThat(result(future)).isEqualTo("ran");
        }
    }

    /** Submits at each step of its life, and waits for the task where Spring's executor would run it. */
    static class Busy extends PhaseZero implements InitializingBean, DisposableBean {
        private final AsyncTaskExecutor work;

        Busy(@Qualifier("work") AsyncTaskExecutor work) {
            this.work = work;
        }

        private void runTask(String step) {
            EVENTS.add(work.submitCompletable(() -> step).join());
        }

        @Override
        public void afterPropertiesSet() {
            runTask("init");
        }

        @Override
        void started() {
            runTask("start");
        }

        @EventListener(ContextClosedEvent.class)
        void closing() {
            runTask("closing");
        }

        @Override
        void stopped() {
            runTask("stop");
        }

        @Override
        public void destroy() {
            runTask("destroy");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBeanCanHaveATaskRunAtEveryStepOfItsLife(Side side) {
        side.start(Busy.class).close();

        assertThat(EVENTS).containsExactly("init", "start", "closing", "stop", "destroy");
    }
}
