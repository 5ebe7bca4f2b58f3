package dev.governedexecutors;

import static dev.governedexecutors.Refusal.Reason.NO_THREAD;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadsTest extends PoolTestBase {
    private static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();

    @Test
    void queueFirstGrowsOnlyWhenTheQueueIsFull() {
        GovernedExecutor pool = start(sized(8, 10).coreSize(2).growth(Growth.QUEUE_FIRST));
        Hold hold = hold();
        for (int task = 1; task <= 25; task++) {
            assertThat(pool.tryExecute(hold)).isEqualTo(task <= 18);
            assertThat(pool.snapshot().poolSize()).isEqualTo(task < 13 ? Math.min(task, 2) : Math.min(8, task - 10));
        }
        assertThat(pool.snapshot().tasks().rejected()).isEqualTo(7);
        hold.awaitEntered(8);
    }

    @Test
    void queueFirstGivesTheNewThreadToTheOldestTask() throws Exception {
        GovernedExecutor pool = start(sized(2, 2).coreSize(1).growth(Growth.QUEUE_FIRST));
        occupy(pool, 1);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        List.of(1, 2, 3).forEach(id -> pool.execute(() -> order.add(id)));
        until(() -> order.size() == 3);
        assertThat(order).containsExactly(1, 2, 3);
    }

    @Test
    void queueFirstQueuesFirstAgainOnceItsThreadsHaveEnded() {
        GovernedExecutor pool =
                start(sized(3, 0).coreSize(1).growth(Growth.QUEUE_FIRST).keepAlive(Duration.ofMillis(1)));
        Hold hold = occupy(pool, 3);
        assertThat(pool.snapshot().limit()).isEqualTo(3);
        hold.release();
        until(() -> pool.snapshot().limit() == 1);
    }

    @Test
    void threadsFirstStartsEveryThreadBeforeAnythingQueues() {
        GovernedExecutor pool = start(sized(8, 10).coreSize(2));
        Hold hold = hold();
        for (int task = 1; task <= 9; task++) {
            pool.execute(hold);
            assertThat(pool.snapshot().poolSize()).isEqualTo(Math.min(task, 8));
            assertThat(pool.snapshot().queued()).isEqualTo(task / 9);
        }
    }

    @Test
    void anIdleThreadIsUsedBeforeANewOneStarts() throws Exception {
        GovernedExecutor pool = start(sized(8, 10));
        for (int i = 0; i < 500; i++) {
            result(pool.submit(NOTHING));
        }
        assertThat(pool.snapshot().largestPoolSize()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"2, false, 2", "0, false, 0", "2, true, 0"})
    void idleThreadsEndAfterKeepAlive(int core, boolean coreTimesOut, int left) throws Exception {
        GovernedExecutor pool = start(
                sized(6, 0).coreSize(core).allowCoreThreadTimeout(coreTimesOut).keepAlive(Duration.ofMillis(5)));
        Hold hold = occupy(pool, 6);
        List<Thread> threads =
                pool.running(6).stream().map(PoolSnapshot.Running::thread).toList();
        hold.release();
        idle(pool);
        // An untimed wait is what shows that the survivors will stay, and use no CPU.
        until(() -> threads.stream().filter(Thread::isAlive).count() == left
                && threads.stream().filter(Thread::isAlive).allMatch(t -> t.getState() == Thread.State.WAITING));
        assertThat(pool.snapshot().poolSize()).isEqualTo(left);
        assertThat(pool.snapshot().largestPoolSize()).isEqualTo(6);
    }

    @Test
    void aSubmissionThatRacesWithRetirementStillRuns() throws Exception {
        GovernedExecutor pool = start(sized(1, 1).keepAlive(Duration.ofNanos(20_000)));
        for (int i = 0; i < 3_000; i++) {
            for (int spin = 0; spin < i * 3; spin++) {
                Thread.onSpinWait();
            }
            assertThat(result(pool.submit(() -> "ran"))).isEqualTo("ran");
        }
    }

    @Test
    void prestartStartsTheCoreThreads() {
        assertThat(start(sized(6, 0).coreSize(3).prestart(true)).snapshot().poolSize())
                .isEqualTo(3);
        assertThat(start(sized(6, 0).coreSize(3)).snapshot().poolSize()).isZero();
    }

    @Test
    void threadsAreNamedAndNumberedFromOne() throws Exception {
        assertThat(result(start(builder()).submit(Thread::currentThread)).getName())
                .isEqualTo("test-1");
        Thread thread =
                result(start(builder().threadNamePrefix("pdf#").daemon(true)).submit(Thread::currentThread));
        assertThat(thread.getName()).isEqualTo("pdf#1");
        assertThat(thread.isDaemon()).isTrue();
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void aWorkerTakesNothingFromTheThreadThatCausedIt() throws Exception {
        GovernedExecutor pool = start(builder());
        CompletableFuture<String> seen = new CompletableFuture<>();
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        background(() -> {
            INHERITED.set("secret");
            Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
            Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[0]));
            pool.execute(() -> {
                Thread worker = Thread.currentThread();
                seen.complete(INHERITED.get() + " " + worker.isDaemon() + " " + worker.getPriority() + " "
                        + application.equals(worker.getContextClassLoader()));
            });
        });
        assertThat(result(seen)).isEqualTo("null false 5 true");
    }

    @Test
    void aThreadThatFailsToStartCostsOneSubmissionAndNoSlot() throws Exception {
        for (int failing = 1; failing <= 3; failing++) {
            AtomicInteger left = new AtomicInteger(failing);
            GovernedExecutor pool = start(sized(3, 5).threadFactory(body -> {
                if (left.decrementAndGet() == 0) {
                    throw new OutOfMemoryError("unable to create native thread");
                }
                return new Thread(body);
            }));
            occupy(pool, failing - 1);
            refused(NO_THREAD, () -> pool.execute(NOTHING));
            occupy(pool, 4 - failing);
            assertThat(addsUp(pool).tasks().rejected(NO_THREAD)).isEqualTo(1);
        }
        assertThat(logLines()).hasSize(3).allMatch(line -> line.contains("could not start a thread"));
    }

    @Test
    void aTaskQueuedBehindAThreadThatNeverStartsIsNotStranded() throws Exception {
        Hold factory = hold();
        AtomicBoolean broken = new AtomicBoolean(true);
        GovernedExecutor pool = start(sized(1, 5).threadFactory(body -> {
            factory.run();
            return broken.get() ? null : new Thread(body);
        }));
        Background first = background(() -> pool.execute(NOTHING));
        factory.awaitEntered(1);
        CompletableFuture<?> second = pool.submit(NOTHING);
        factory.release();
        lost(NO_THREAD, first.done());
        lost(NO_THREAD, second);
        broken.set(false);
        assertThat(result(pool.submit(() -> "ran"))).isEqualTo("ran");
    }

    @Test
    void memoryFollowsUseAndNotCapacity() {
        long before = heapInUse();
        for (int i = 0; i < 200; i++) {
            start(sized(10_000, 10_000_000));
        }
        assertThat((heapInUse() - before) / 200).isLessThan(18 * 1024);
    }
}
