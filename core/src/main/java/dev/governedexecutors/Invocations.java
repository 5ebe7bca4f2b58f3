package dev.governedexecutors;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.governedexecutors.internal.concurrent.TimeLimitedSubmission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * {@code invokeAll} and {@code invokeAny}, on the pool's own futures. The JDK's versions wrap each task in a future that
 * the pool cannot reach, and wait for ever if it is dropped.
 */
final class Invocations {
    /** Long enough to stand for no limit, and short enough to add to a clock reading. */
    static final long NO_LIMIT = Long.MAX_VALUE / 2;

    private Invocations() {}

    static <T> List<Future<T>> all(PoolView pool, Collection<? extends Callable<T>> tasks, long nanos)
            throws InterruptedException {
        long end = System.nanoTime() + Math.min(nanos, NO_LIMIT);
        List<Callable<T>> checked = List.copyOf(tasks);
        List<Future<T>> futures = new ArrayList<>(checked.size());
        try {
            for (Callable<T> task : checked) {
                Future<T> future = nanos > 0 && end - System.nanoTime() > 0 ? submit(pool, task, end) : null;
                futures.add(future != null ? future : cancelled());
            }
            for (Future<T> future : futures) {
                try {
                    future.get(end - System.nanoTime(), NANOSECONDS);
                } catch (ExecutionException | CancellationException ignored) {
                    // The caller reads it from the future.
                } catch (TimeoutException late) {
                    break;
                }
            }
            return futures;
        } finally {
            cancelAll(futures);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only reports that its source is done.
    static <T> T any(PoolView pool, Collection<? extends Callable<T>> tasks, long nanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        long end = System.nanoTime() + Math.max(0, Math.min(nanos, NO_LIMIT));
        List<Callable<T>> checked = List.copyOf(tasks);
        if (checked.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task.");
        }
        BlockingQueue<Future<T>> done = new LinkedBlockingQueue<>();
        List<Future<T>> futures = new ArrayList<>(checked.size());
        try {
            for (int failed = 1; ; failed++) {
                // A submission can take long, since it may wait for room or run on this thread.
                while (done.isEmpty()
                        && futures.size() < checked.size()
                        && (futures.isEmpty() || end - System.nanoTime() > 0)) {
                    CompletableFuture<T> future = submit(pool, checked.get(futures.size()), end);
                    if (future == null) {
                        break;
                    }
                    futures.add(future);
                    future.handleAsync((result, thrown) -> done.add(future), Runnable::run);
                }
                Future<T> next = poll(done, end);
                if (next == null) {
                    throw new TimeoutException("No task succeeded in time.");
                }
                try {
                    return next.get();
                } catch (ExecutionException | CancellationException e) {
                    if (failed == checked.size()) {
                        throw e instanceof ExecutionException last ? last : new ExecutionException(e);
                    }
                }
            }
        } finally {
            cancelAll(futures);
        }
    }

    /** A fork-join pool lets another task run while this thread waits, but only if it is told of the wait. */
    private static <T> @Nullable T poll(BlockingQueue<T> queue, long end) throws InterruptedException {
        AtomicReference<@Nullable T> taken = new AtomicReference<>();
        ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
            @Override
            public boolean block() throws InterruptedException {
                taken.set(queue.poll(end - System.nanoTime(), NANOSECONDS));
                return true;
            }

            @Override
            public boolean isReleasable() {
                return !queue.isEmpty();
            }
        });
        T first = taken.get();
        return first != null ? first : queue.poll();
    }

    /** Returns null if the time ran out before the pool had room. */
    private static <T> @Nullable CompletableFuture<T> submit(PoolView pool, Callable<T> task, long end) {
        try {
            return pool.submit(new TimeLimitedSubmission<>(task, Math.max(0, end - System.nanoTime())));
        } catch (RejectedExecutionException refused) {
            if (end - System.nanoTime() <= 0
                    && refused instanceof Refusal why
                    && why.reason() != Refusal.Reason.SHUTDOWN) {
                return null;
            }
            throw refused;
        }
    }

    /** Last first, so that a slot freed by an interrupt does not start a task that is about to be cancelled. */
    private static void cancelAll(List<? extends Future<?>> futures) {
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }

    private static <T> Future<T> cancelled() {
        CompletableFuture<T> future = new CompletableFuture<>();
        future.cancel(false);
        return future;
    }
}
