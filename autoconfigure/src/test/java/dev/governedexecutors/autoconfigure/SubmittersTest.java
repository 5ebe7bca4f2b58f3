package dev.governedexecutors.autoconfigure;

import static dev.governedexecutors.autoconfigure.Wiring.application;
import static dev.governedexecutors.autoconfigure.Wiring.hold;
import static dev.governedexecutors.autoconfigure.Wiring.pool;
import static dev.governedexecutors.autoconfigure.Wiring.rows;
import static dev.governedexecutors.autoconfigure.Wiring.tasks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.governedexecutors.GovernedExecutor;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.scheduler.Schedulers;

/** What a full pool does depends on what its submitter is in the middle of. */
class SubmittersTest {

    private static ApplicationContextRunner oneSlot(String policy) {
        return application("pools.a.max-size=1", "pools.a.queue-capacity=0", "pools.a.rejection-policy=" + policy);
    }

    @Test
    void aTaskNeverJoinsItsSubmittersTransaction() {
        oneSlot("caller-runs")
                .withBean(EmbeddedDatabase.class, Wiring::database)
                .run(context -> {
                    DataSource database = context.getBean(DataSource.class);
                    JdbcTemplate jdbc = new JdbcTemplate(database);
                    GovernedExecutor pool = pool(context, "a");
                    CountDownLatch release = hold(pool);
                    Thread submitter =
                            new Thread(() -> new TransactionTemplate(new DataSourceTransactionManager(database))
                                    .executeWithoutResult(transaction -> {
                                        jdbc.update("insert into notes values ('caller')");
                                        pool.execute(() -> jdbc.update("insert into notes values ('task')"));
                                        transaction.setRollbackOnly();
                                    }));
                    submitter.start();
                    await().until(() -> submitter.getState() == Thread.State.TIMED_WAITING || !submitter.isAlive());
                    release.countDown();
                    submitter.join();
                    assertThat(tasks(pool).callerRan()).isZero();
                    assertThat(rows(database)).containsExactly("task");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"caller-runs", "block"})
    void anEventLoopIsRefusedRatherThanHeldUp(String policy) {
        oneSlot(policy)
                .withPropertyValues("executors.pools.a.block-timeout=none")
                .run(context -> {
                    CountDownLatch release = hold(pool(context, "a"));
                    Executor reactor = Schedulers.parallel()::schedule;
                    Executor netty = task -> new FastThreadLocalThread(task).start();
                    for (Executor loop : List.of(reactor, netty)) {
                        assertThat(CompletableFuture.runAsync(
                                        () -> pool(context, "a").execute(() -> {}), loop))
                                .failsWithin(Duration.ofSeconds(30))
                                .withThrowableThat()
                                .withCauseInstanceOf(TaskRejectedByPoolException.class);
                    }
                    release.countDown();
                });
    }

    @Test
    void aBatchRunsWholeAndIsNeverHeldInMemory() {
        application("pools.a.max-size=4", "pools.a.rejection-policy=block", "pools.a.block-timeout=none")
                .run(context -> {
                    GovernedExecutor pool = pool(context, "a");
                    AtomicInteger ran = new AtomicInteger();
                    List<WeakReference<Runnable>> submitted = new ArrayList<>();
                    for (int i = 1; i <= 10_000; i++) {
                        submitted.add(submit(pool, ran));
                        assertThat(i - ran.get()).isLessThanOrEqualTo(4 + 100);
                    }
                    assertThat(tasks(pool).succeeded()).isEqualTo(10_000);
                    await().until(() -> {
                        System.gc();
                        return submitted.stream().allMatch(task -> task.get() == null);
                    });
                });
    }

    private static WeakReference<Runnable> submit(Executor pool, AtomicInteger ran) {
        Runnable task = ran::incrementAndGet;
        pool.execute(task);
        return new WeakReference<>(task);
    }

    @Test
    void aTaskHasTheApplicationsClassLoader() {
        ClassLoader loader = new ClassLoader(getClass().getClassLoader()) {};
        oneSlot("abort")
                .withClassLoader(loader)
                .run(context -> assertThat(pool(context, "a")
                                .submit(() -> Thread.currentThread().getContextClassLoader())
                                .join())
                        .isSameAs(loader));
    }
}
