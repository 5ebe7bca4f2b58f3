package dev.governedexecutors.integration;

import static dev.governedexecutors.integration.App.result;
import static dev.governedexecutors.integration.App.until;
import static dev.governedexecutors.integration.Side.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/** Results, exceptions and decorators, on Spring's executor and on a pool. */
class ExecutorParityTest {
    static class Jobs {
        @Async("work")
        CompletableFuture<String> completable(Callable<CompletableFuture<String>> body) throws Exception {
            return body.call();
        }

        @Async("${jobs.executor:work}")
        Future<String> plain(Callable<String> body) throws Exception {
            return CompletableFuture.completedFuture(body.call());
        }

        @Async("work")
        void fire(String argument, Callable<?> body) throws Exception {
            body.call();
        }
    }

    static class Handler implements AsyncConfigurer {
        static final BlockingQueue<String> HEARD = new LinkedBlockingQueue<>();

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, method, arguments) -> HEARD.add(method.getName() + " " + arguments[0] + " " + failure);
        }
    }

    private static <T> Callable<T> throwing(Throwable failure) {
        return () -> {
            if (failure instanceof Error error) {
                throw error;
            }
            throw (Exception) failure;
        };
    }

    private static Throwable seenByAStage(CompletableFuture<?> future) throws Exception {
        return result(future.handle((value, failure) -> failure));
    }

    @ParameterizedTest
    @EnumSource
    void resultsComeBackFromAThreadNamedAfterTheBean(Side side) throws Exception {
        try (App app = side.start(Jobs.class)) {
            Jobs jobs = app.bean(Jobs.class);

            assertThat(result(jobs.plain(() -> Thread.currentThread().getName())))
                    .isEqualTo("work-1");
            assertThat(result(jobs.completable(() -> CompletableFuture.completedFuture("done"))))
                    .isEqualTo("done");
            assertThat(result(jobs.completable(() -> null))).isNull();
            assertThat(result(work(app).submitCompletable(() -> {}))).isNull();
            assertThat((Object) result(work(app).submit(() -> {}))).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFailedCompletableFutureHoldsItsExceptionInsideOneCompletionException(Side side) throws Exception {
        try (App app = side.start(Jobs.class)) {
            Jobs jobs = app.bean(Jobs.class);
            for (Throwable failure : List.of(
                    new IOException("checked"),
                    new IllegalStateException(),
                    new AssertionError(),
                    new CancellationException())) {
                List<Callable<CompletableFuture<?>>> ways = List.of(
                        () -> jobs.completable(throwing(failure)),
                        () -> work(app).submitCompletable(throwing(failure)),
                        () -> work(app).submitCompletable(throwing(new CompletionException(failure))));
                for (Callable<CompletableFuture<?>> way : ways) {
                    CompletableFuture<?> future = way.call();

                    assertThat(seenByAStage(future))
                            .isExactlyInstanceOf(CompletionException.class)
                            .cause()
                            .isSameAs(failure);
                    assertThatThrownBy(future::get)
                            .isInstanceOf(ExecutionException.class)
                            .cause()
                            .isSameAs(failure);
                    assertThat(future).isNotCancelled();
                }
            }
            IOException inner = new IOException("from the returned future");
            assertThat(seenByAStage(jobs.completable(() -> CompletableFuture.failedFuture(inner))))
                    .cause()
                    .isSameAs(inner);
            assertThatThrownBy(jobs.plain(throwing(inner))::get).cause().isSameAs(inner);
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancellingOrTimingOutAFutureGivesTheBareException(Side side) throws Exception {
        try (App app = side.start()) {
            Gate gate = new Gate();
            CompletableFuture<Void> cancelled = work(app).submitCompletable(gate);
            CompletableFuture<Void> late = work(app).submitCompletable(gate).orTimeout(1, TimeUnit.MILLISECONDS);
            cancelled.cancel(false);

            assertThat(seenByAStage(cancelled)).isInstanceOf(CancellationException.class);
            assertThat(seenByAStage(late)).isInstanceOf(TimeoutException.class);
            gate.open();
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancellingASubmittedTaskInterruptsIt(Side side) {
        try (App app = side.start()) {
            Gate gate = new Gate();
            Future<?> future = work(app).submit(gate);
            gate.awaitArrivals(1);

            assertThat(future.cancel(true)).isTrue();
            until(gate::wasInterrupted);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aVoidMethodsExceptionReachesTheApplicationsHandler(Side side) throws Exception {
        try (App app = side.start(Jobs.class, Handler.class)) {
            app.bean(Jobs.class).fire("7", throwing(new IOException("out of paper")));

            assertThat(Handler.HEARD.take()).isEqualTo("fire 7 java.io.IOException: out of paper");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionFromExecuteReachesTheDefaultUncaughtExceptionHandler(Side side) throws Exception {
        Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
        CompletableFuture<String> heard = new CompletableFuture<>();
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> heard.complete(thread.getName() + " " + failure));
        try (App app = side.start()) {
            work(app).execute(() -> {
                throw new IllegalStateException("lost");
            });

            assertThat(result(heard)).isEqualTo("work-1 java.lang.IllegalStateException: lost");
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(before);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullOrClosedExecutorThrowsTaskRejectedException(Side side) {
        App app = side.start(Jobs.class);
        AsyncTaskExecutor work = work(app);
        Jobs jobs = app.bean(Jobs.class);
        Gate gate = new Gate();
        IntStream.range(0, 4).forEach(i -> work.execute(gate));

        assertThatThrownBy(() -> work.execute(gate)).isInstanceOf(TaskRejectedException.class);
        assertThatThrownBy(() -> work.submitCompletable(gate)).isInstanceOf(TaskRejectedException.class);
        assertThatThrownBy(() -> jobs.plain(() -> "")).isInstanceOf(TaskRejectedException.class);
        gate.open();
        app.close();
        assertThatThrownBy(() -> work.execute(gate)).isInstanceOf(TaskRejectedException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aDecoratorCarriesItsValueToTasksAndToTheirStages(Side side) throws Exception {
        try (App app = side.start(Jobs.class, Tenants.class)) {
            Gate gate = new Gate();
            CompletableFuture<String> chain = Tenants.as(
                    "acme",
                    () -> work(app)
                            .submitCompletable(() -> {
                                gate.run();
                                return Tenants.CURRENT.get();
                            })
                            .thenApply(first -> first + " " + Tenants.CURRENT.get())
                            .thenApplyAsync(second -> second + " " + Tenants.CURRENT.get(), work(app)));
            gate.open();

            until(chain::isDone);
            assertThat(result(chain)).isEqualTo("acme acme acme");
            assertThat(result(app.bean(Jobs.class).plain(Tenants.CURRENT::get))).isNull();
        }
    }

    static class Inspecting implements TaskDecorator {
        final List<Object> seen = new CopyOnWriteArrayList<>();

        @Override
        public Runnable decorate(Runnable task) {
            seen.add(task);
            return () -> {
                try {
                    task.run();
                } catch (IllegalStateException caught) {
                    seen.add(caught.getMessage());
                }
                seen.add("ended");
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDecoratorGetsAnExecutedTaskItselfAndItsExceptionButNotASubmittedOnes(Side side) {
        try (App app = side.start(Inspecting.class)) {
            List<Object> seen = app.bean(Inspecting.class).seen;
            Runnable failing = () -> {
                throw new IllegalStateException("failed");
            };

            work(app).execute(failing);
            until(() -> seen.contains("ended"));
            assertThat(seen).containsExactly(failing, "failed", "ended");
            seen.clear();
            assertThatThrownBy(work(app).submit(failing)::get).hasRootCauseMessage("failed");
            until(() -> seen.contains("ended"));
            assertThat(seen).hasSize(2);
        }
    }
}
