package dev.governedexecutors.autoconfigure.internal.governed;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.internal.reactive.SubscriptionSlot;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Takes a slot for each subscription to what a method returns. */
final class ReactiveCalls {
    private ReactiveCalls() {}

    /** Null if the method's result is not reactive. */
    static GovernedInterceptor.@Nullable Style styleOf(Method method) {
        if (KotlinDetector.isSuspendingFunction(method)) {
            // Behind a proxy, Spring turns a suspend function into a Mono, or into a Flux if it gives a Flow.
            return (pool, call) -> govern(pool, call.proceed(), ReactiveAdapterRegistry.getSharedInstance());
        }
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType());
        return adapter == null ? null : (pool, call) -> govern(pool, call.proceed(), adapter);
    }

    private static @Nullable Object govern(PoolView pool, @Nullable Object result, ReactiveAdapterRegistry adapters) {
        ReactiveAdapter adapter = result == null ? null : adapters.getAdapter(null, result);
        return adapter == null ? result : govern(pool, result, adapter);
    }

    private static @Nullable Object govern(PoolView pool, @Nullable Object result, ReactiveAdapter adapter) {
        if (result == null) {
            return null;
        }
        Publisher<Object> source = adapter.toPublisher(result);
        return adapter.fromPublisher(
                adapter.isMultiValue() && !(source instanceof Mono)
                        ? flux(pool, source)
                        : mono(pool, Mono.from(source)));
    }

    /** The value goes on only once the slot is free, so that the next step may use the same pool. */
    private static <T> Mono<T> mono(PoolView pool, Mono<T> source) {
        return flux(pool, source).singleOrEmpty();
    }

    private static <T> Flux<T> flux(PoolView pool, Publisher<T> source) {
        return Flux.defer(() -> new SubscriptionSlot(pool).holdUntilTimeout(Flux.from(source)));
    }
}
