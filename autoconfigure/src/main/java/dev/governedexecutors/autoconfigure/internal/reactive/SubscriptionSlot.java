package dev.governedexecutors.autoconfigure.internal.reactive;

import dev.governedexecutors.CheckedSupplier;
import dev.governedexecutors.PoolView;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** The slot of one subscription, as an asynchronous call whose stage completes when the subscription ends. */
public final class SubscriptionSlot {
    private final PoolView pool;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Throwable> timedOut = new CompletableFuture<>();

    /** Completes after the call's future, and so once the slot is free, unless the call has timed out. */
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    private volatile @Nullable CompletableFuture<?> call;
    private volatile boolean cancelled;

    public SubscriptionSlot(PoolView pool) {
        this.pool = pool;
    }

    /** Subscribes to the source once there is a slot, and frees that before the subscriber hears of the end. */
    public <T> Flux<T> hold(Flux<T> source) {
        Mono<Void> free = Mono.fromFuture(settled, true).then();
        return Mono.create(this::acquire)
                .flatMapMany(granted -> source.doOnComplete(() -> release(null)).doOnError(this::release))
                .onErrorResume(failure -> free.then(Mono.error(failure)))
                .concatWith(free.then(Mono.empty()))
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

    /** The source is subscribed to inside the call's body, so that the pool knows what is nested in it. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action is all that the stage is for.
    private void acquire(MonoSink<Object> granted) {
        AtomicBoolean started = new AtomicBoolean();
        CompletableFuture<Boolean> future = callAsync(() -> {
            started.set(true);
            granted.success(true);
            return ended;
        });
        call = future;
        if (cancelled) {
            future.cancel(false);
        }
        future.whenComplete((value, failure) -> {
            boolean lost = failure != null && !cancelled && !ended.isDone();
            if (lost && started.get()) {
                timedOut.complete(failure);
            }
            settled.complete(true);
            if (lost && !started.get()) {
                // A call that timed out may be just about to start its body.
                release(null);
                granted.error(failure);
            }
        });
    }

    /** A pool throws only what a task decorator or an accessor threw as it read this thread. */
    private CompletableFuture<Boolean> callAsync(CheckedSupplier<CompletableFuture<Boolean>, ?> body) {
        try {
            return pool.callAsync(body);
        } catch (RuntimeException unread) {
            return CompletableFuture.failedFuture(unread);
        }
    }

    /** Either this finds the call, or {@link #acquire} finds the flag. */
    private void cancel() {
        cancelled = true;
        CompletableFuture<?> known = call;
        if (known != null) {
            known.cancel(false);
        }
        release(null);
    }
}
