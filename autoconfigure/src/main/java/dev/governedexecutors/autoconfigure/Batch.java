package dev.governedexecutors.autoconfigure;

import dev.governedexecutors.PoolView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** {@code invokeAll} and {@code invokeAny} through a view, which has neither. Closing it cancels what is unfinished. */
final class Batch<T> implements AutoCloseable {
    /** Long enough to stand for no limit, and short enough to add to a clock reading. */
    static final long NO_LIMIT = Long.MAX_VALUE / 2;

    private final PoolView view;
    private final List<Callable<T>> tasks;
    private final long end;
    private final List<CompletableFuture<T>> futures = new ArrayList<>();

    Batch(PoolView view, Collection<? extends Callable<T>> tasks, long nanos) {
        this.view = view;
        this.tasks = List.copyOf(tasks);
        this.end = System.nanoTime() + Math.max(0, Math.min(nanos, NO_LIMIT));
    }

    List<Future<T>> all() throws InterruptedException {
        tasks.forEach(task -> futures.add(left() > 0 ? view.submit(task) : new CompletableFuture<>()));
        try {
            CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                    .get(left(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException ignored) {
            // Each future tells its own outcome.
        }
        return new ArrayList<>(futures);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each stage reports to the one future that is awaited.
    T any() throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task.");
        }
        CompletableFuture<T> first = new CompletableFuture<>();
        List<CompletableFuture<?>> tries = new ArrayList<>();
        for (int i = 0; i < tasks.size() && !first.isDone(); i++) {
            futures.add(view.submit(tasks.get(i)));
            tries.add(futures.get(i).thenAccept(first::complete));
        }
        CompletableFuture.allOf(tries.toArray(CompletableFuture<?>[]::new)).whenComplete((none, failure) -> {
            if (failure != null) {
                first.completeExceptionally(failure);
            }
        });
        return first.get(left(), TimeUnit.NANOSECONDS);
    }

    private long left() {
        return end - System.nanoTime();
    }

    /** Last first, so that a freed slot starts none of the others. */
    @Override
    public void close() {
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }
}
