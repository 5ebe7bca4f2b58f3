package dev.governedexecutors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class ForkJoinPromisesTest extends Promises {
    private static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();

    @Override
    protected PoolBuilder builder() {
        return super.builder().kind(PoolKind.FORK_JOIN);
    }

    @Override
    boolean ownsItsThreads() {
        return false;
    }

    @SuppressWarnings("serial")
    private static final class Fibonacci extends RecursiveTask<Integer> {
        private final int n;

        Fibonacci(int n) {
            this.n = n;
        }

        @Override
        protected Integer compute() {
            if (n < 2) {
                return n;
            }
            ForkJoinTask<Integer> first = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + first.join();
        }
    }

    @Test
    void forksAreNeitherBoundedNorCounted() throws Exception {
        GovernedExecutor pool = start(sized(2, 0));
        assertThat(result(pool.submit(new Fibonacci(22)))).isEqualTo(17_711);
        assertThat(idle(pool).tasks().submitted()).isEqualTo(1);
        until(() -> pool.snapshot().steals() > 0);
    }

    @Test
    void aParallelStreamStaysInThePoolWhoseThreadsInheritNothing() throws Exception {
        GovernedExecutor pool = start(sized(3, 0));
        Set<String> seen = ConcurrentHashMap.newKeySet();
        INHERITED.set("secret");
        try {
            result(pool.submit(() -> IntStream.range(0, 10_000)
                    .parallel()
                    .forEach(i -> seen.add(Thread.currentThread().getName() + " " + INHERITED.get()))));
        } finally {
            INHERITED.remove();
        }
        assertThat(seen).isNotEmpty().allMatch(thread -> thread.matches("test-\\d null"));
    }

    @Test
    void forksThatBlockGetAtMostTwiceTheThreads() throws Exception {
        GovernedExecutor pool = start(sized(2, 0));
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<?> all = pool.submit(() -> {
            List<ForkJoinTask<?>> forks = IntStream.range(0, 50)
                    .<ForkJoinTask<?>>mapToObj(i -> ForkJoinTask.adapt(gate::join))
                    .toList();
            ForkJoinTask.invokeAll(forks);
        });
        until(() -> gate.getNumberOfDependents() == 4);
        gate.complete(null);
        result(all);
        assertThat(pool.snapshot().largestPoolSize()).isEqualTo(4);
    }

    @Test
    void aForkJoinTaskThatIsDroppedIsCancelled() {
        GovernedExecutor pool = start(sized(1, 0).rejectionPolicy(RejectionPolicy.DISCARD));
        occupy(pool, 1);
        Fibonacci task = new Fibonacci(3);
        lost(Refusal.Reason.QUEUE_FULL, pool.submit(task));
        assertThat(task.isCancelled()).isTrue();
    }

    @Test
    void aTaskThatComesJustAsAThreadGoesIdleStartsThoughTheOtherThreadIsBlocked() throws Exception {
        GovernedExecutor pool = start(sized(2, 1));
        occupy(pool, 1);
        for (int round = 0; round < 20_000; round++) {
            CompletableFuture<?> future = pool.submit(NOTHING);

            for (int spin = 0; spin < 100_000 && !future.isDone(); spin++) {
                Thread.onSpinWait();
            }
            result(future);
            long start = System.nanoTime();
            while (System.nanoTime() - start < round % 400 * 10L) {
                Thread.onSpinWait();
            }
        }
    }

    @Test
    void thePoolHasNotTerminatedWhileAForkThatNoOneJoinedStillRuns() throws Exception {
        GovernedExecutor pool = start(sized(2, 0));
        Hold fork = hold();
        result(pool.submit(() -> ForkJoinTask.adapt(fork).fork()));
        fork.awaitEntered(1);
        pool.shutdown();
        result(pool.termination().toCompletableFuture());
        assertThat(pool.isTerminated()).isFalse();
    }

    private static int fibonacci(GovernedExecutor pool, int n, boolean ourFutures) {
        if (n < 2) {
            return n;
        }
        List<CompletableFuture<Integer>> parts = IntStream.of(n - 1, n - 2)
                .mapToObj(part -> ourFutures
                        ? pool.submit(() -> fibonacci(pool, part, true))
                        : CompletableFuture.supplyAsync(() -> fibonacci(pool, part, false), pool))
                .toList();
        return parts.get(0).join() + parts.get(1).join();
    }

    @ParameterizedTest
    @CsvSource({"2, 2, 1, false", "2, 2, 1, true", "1, 16, 987, false", "2, 16, 987, false", "3, 16, 987, true"})
    void tasksThatWaitForTheirOwnSubmissionsFinishAtAnyDepth(int size, int n, int expected, boolean ourFutures)
            throws Exception {
        GovernedExecutor pool = start(sized(size, 1_000));

        List<CompletableFuture<Integer>> parents = IntStream.range(0, 8)
                .mapToObj(i -> pool.submit(() -> fibonacci(pool, n, ourFutures)))
                .toList();

        for (CompletableFuture<Integer> parent : parents) {
            assertThat(result(parent)).isEqualTo(expected);
        }
        PoolSnapshot end = idle(pool);
        assertThat(end.tasks().succeeded()).isEqualTo(end.tasks().submitted()).isGreaterThan(8);
        assertThat(end.largestPoolSize()).isLessThanOrEqualTo(2 * size);
    }

    @Test
    void aTaskCanWaitInInvokeAllAndInvokeAnyAndKeepsItsOwnContext() throws Exception {
        GovernedExecutor pool = start(sized(1, 10));
        Callable<String> child = () -> {
            MDC.put("user", "child");
            return pool.<String>invokeAny(List.of(() -> MDC.get("user")));
        };

        assertThat(result(pool.submit(() -> {
                    MDC.put("user", "parent");
                    return pool.invokeAll(List.of(child)).get(0).get() + " of " + MDC.get("user");
                })))
                .isEqualTo("child of parent");
    }

    @Test
    void shutdownNowInterruptsForksToo() throws Exception {
        GovernedExecutor pool = start(sized(2, 0));
        Hold fork = hold();
        result(pool.submit(() -> ForkJoinTask.adapt(fork).fork()));
        fork.awaitEntered(1);

        pool.shutdownNow();

        fork.awaitInterrupt();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTaskCanWaitForAnEarlierTaskOfItsSubmitter(int size) throws Exception {
        GovernedExecutor pool = start(sized(size, 100));

        assertThat(result(pool.submit(() -> {
                    CompletableFuture<Integer> last = CompletableFuture.completedFuture(0);
                    for (int i = 0; i < 50; i++) {
                        CompletableFuture<Integer> earlier = last;
                        last = CompletableFuture.supplyAsync(() -> earlier.join() + 1, pool);
                    }
                    return last.join();
                })))
                .isEqualTo(50);
    }
}
