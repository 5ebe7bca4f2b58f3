package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.database;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.threadOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import dev.governedexecutors.PoolSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;

@ExtendWith(OutputCaptureExtension.class)
class StoppingTest {
    private final ApplicationContextRunner runner = application("pools.audit.max-size=1", "pools.reports.max-size=1");

    /** Returns once the thread is in the drain. */
    private static void awaitDrainOn(Thread closer) {
        await().until(() -> List.of(closer.getStackTrace()).stream()
                .anyMatch(frame -> frame.getClassName().endsWith(".lifecycle.Drain")));
    }

    private static Callable<Integer> write(DataSource database, String text) {
        return () -> new JdbcTemplate(database).update("insert into notes values (?)", text);
    }

    static class Database {
        @Bean(destroyMethod = "shutdown")
        @DependsOn({"audit", "reports"}) // So Spring's own order would close it first.
        EmbeddedDatabase dataSource() {
            return database();
        }
    }

    /** One task that runs and one that waits until the drain has begun on this thread; each then writes a row. */
    private static List<Future<Integer>> busyUntilTheDrain(GovernedExecutor pool, DataSource database) {
        Thread closer = Thread.currentThread();
        return List.of(
                pool.submit(() -> {
                    awaitDrainOn(closer);
                    return write(database, "running").call();
                }),
                pool.submit(write(database, "queued")));
    }

    @Test
    void runningAndQueuedTasksFinishBeforeTheDataSourceCloses(CapturedOutput output) {
        runner.withUserConfiguration(Database.class).run(context -> {
            GovernedExecutor reports = pool(context, "reports");
            List<Future<Integer>> writes = busyUntilTheDrain(reports, context.getBean(DataSource.class));
            context.close();
            assertThat(writes).allSatisfy(write -> assertThat(write.get()).isOne());
            assertThat(reports.isTerminated()).isTrue();
            assertThat(output).doesNotContain("ERROR");
        });
    }

    static class FailsToStart {
        @Bean
        Object broken(GovernedExecutor reports, DataSource database, Consumer<List<Future<Integer>>> writes) {
            writes.accept(busyUntilTheDrain(reports, database));
            throw new IllegalStateException("cannot start");
        }
    }

    @Test
    void theyDoSoTooWhenStartUpFails() {
        List<Future<Integer>> writes = new ArrayList<>();
        Consumer<List<Future<Integer>>> sink = writes::addAll;
        runner.withUserConfiguration(Database.class, FailsToStart.class)
                .withBean(Consumer.class, () -> sink)
                .run(context -> assertThat(context).getFailure().hasRootCauseMessage("cannot start"));
        assertThat(writes)
                .hasSize(2)
                .allSatisfy(write -> assertThat(write.get()).isOne());
    }

    @Test
    void aTaskOfSpringsOwnExecutorCanStillSubmitWhileThatStops() {
        runner.run(context -> {
            Thread closer = Thread.currentThread();
            Executor audit = pool(context, "audit");
            CountDownLatch started = new CountDownLatch(1);
            Future<String> handedOver = context.getBean(AsyncTaskExecutor.class).submit(() -> {
                started.countDown();
                await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
                return threadOf(audit);
            });
            started.await();
            context.close();
            assertThat(handedOver.get()).isEqualTo("audit-1");
        });
    }

    @Test
    void workThatMovesBetweenPoolsIsNeverRefused() {
        runner.run(context -> {
            Thread closer = Thread.currentThread();
            List<Executor> pools = List.of(pool(context, "audit"), pool(context, "reports"));
            CompletableFuture<Integer> hops = pool(context, "reports").submit(() -> {
                awaitDrainOn(closer);
                return 0;
            });
            for (int i = 0; i < 2_000; i++) {
                hops = hops.thenApplyAsync(count -> count + 1, pools.get(i % 2));
            }
            context.close();
            assertThat(hops).isCompletedWithValue(2_000);
        });
    }

    @Test
    void anIdlePoolWithAShortTimeoutStaysOpenForTheOthers() {
        runner.withPropertyValues("executors.pools.audit.shutdown-timeout=0s").run(context -> {
            Thread closer = Thread.currentThread();
            GovernedExecutor audit = pool(context, "audit");
            CompletableFuture<PoolSnapshot.State> seen = pool(context, "reports")
                    .submit(() -> {
                        await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
                        return audit.snapshot().state();
                    });
            context.close();
            assertThat(seen).isCompletedWithValue(PoolSnapshot.State.RUNNING);
        });
    }

    @Test
    void aTaskThatOutlivesTheTimeoutIsInterruptedAndCanStillWrite(CapturedOutput output) {
        runner.withUserConfiguration(Database.class)
                .withPropertyValues("executors.pools.reports.shutdown-timeout=50ms")
                .run(context -> {
                    GovernedExecutor reports = pool(context, "reports");
                    Callable<Integer> lastWords = write(context.getBean(DataSource.class), "interrupted");
                    CountDownLatch started = new CountDownLatch(1);
                    CompletableFuture<Integer> slow = reports.submit(() -> {
                        try {
                            started.countDown();
                            new CountDownLatch(1).await();
                            return 0;
                        } catch (InterruptedException e) {
                            return lastWords.call();
                        }
                    });
                    List<CompletableFuture<?>> queued = List.of(reports.submit(() -> 1), reports.submit(() -> 2));
                    started.await();
                    context.close();
                    assertThat(slow).isCompletedWithValue(1);
                    assertThat(queued).allMatch(CompletableFuture::isCompletedExceptionally);
                    assertThat(output.getOut().lines().filter(line -> line.contains("ERROR")))
                            .singleElement()
                            .asString()
                            .contains("'reports'", "2 queued tasks never started", "1 were still running");
                });
    }

    @Test
    void aTaskThatIgnoresItsInterruptDoesNotHoldUpTheClose() {
        runner.withPropertyValues("executors.pools.reports.shutdown-timeout=0s").run(context -> {
            GovernedExecutor reports = pool(context, "reports");
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Void> release = new CompletableFuture<>();
            reports.execute(() -> {
                started.complete(null);
                release.join();
            });
            started.join();
            context.close();
            assertThat(reports.snapshot().state()).isEqualTo(PoolSnapshot.State.SHUTTING_DOWN);
            release.complete(null);
        });
    }

    @Test
    void aStoppedContextKeepsItsPoolsOpen() {
        runner.run(context -> {
            context.stop();
            assertThat(threadOf(pool(context, "audit"))).startsWith("audit-");
            context.start();
            assertThat(threadOf(pool(context, "audit"))).startsWith("audit-");
        });
    }

    @Test
    void aPausedContextKeepsItsPools() {
        runner.run(context -> {
            context.pause();
            assertThat(threadOf(pool(context, "audit"))).startsWith("audit-");
        });
    }
}
