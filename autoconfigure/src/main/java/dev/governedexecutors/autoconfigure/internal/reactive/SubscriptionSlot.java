package dev.governedexecutors.autoconfigure.internal.reactive;

import dev.governedexecutors.PoolView;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The slot of one subscription, as an asynchronous call whose stage completes when the subscription ends. */
public final class SubscriptionSlot {
    private final PoolView pool;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Throwable> timedOut = new CompletableFuture<>();
    private volatile @Nullable CompletableFuture<?> call;

    public SubscriptionSlot(PoolView pool) {
        this.pool = pool;
    }

    /** Subscribes to the source once there is a slot, and frees that before the subscriber hears of the end. */
    public <T> Flux<T> hold(Flux<T> source) {
        return Mono.defer(this::acquire)
                .thenMany(source.doOnComplete(() -> release(null)).doOnError(this::release))
                .doOnCancel(this::cancel);
    }

    /** Likewise, and past {@code run-timeout} it cancels the source and fails. */
    public <T> Flux<T> holdUntilTimeout(Flux<T> source) {
        // An error from the other publisher would not cancel the source, as a value does.
        return hold(source)
                .takeUntilOther(Mono.fromFuture(timedOut, true))
                .concatWith(Mono.defer(() -> timedOut.isDone() ? Mono.error(timedOut.join()) : Mono.empty()));
    }

    /** Frees the slot before the subscription ends. Only the first release counts. */
    public void release(@Nullable Throwable failure) {
        boolean unused = failure == null ? ended.complete(true) : ended.completeExceptionally(failure);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action is all that the stage is for.
    private Mono<Boolean> acquire() {
        CompletableFuture<Boolean> future = pool.callAsync(() -> {
            started.complete(true);
            return ended;
        });
        call = future;
        if (ended.isDone()) {
            // The subscriber cancelled just now, and found no call to cancel.
            future.cancel(false);
        }
        future.whenComplete((value, failure) -> {
            if (failure != null
                    && !ended.isDone()
                    && !future.isCancelled()
                    && !started.completeExceptionally(failure)) {
                timedOut.complete(failure);
            }
        });
        return Mono.fromFuture(started, true);
    }

    private void cancel() {
        cancelCall();
        release(null);
        cancelCall();
    }

    private void cancelCall() {
        CompletableFuture<?> known = call;
        if (known != null) {
            known.cancel(false);
        }
    }
}
